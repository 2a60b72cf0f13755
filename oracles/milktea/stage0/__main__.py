import sys

from phasediff_oracles.milktea.stage0.main import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
