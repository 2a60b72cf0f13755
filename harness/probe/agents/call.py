"""Usage: python call.py SLIP file|module TARGET ARGUMENT..."""

import importlib

if __name__ == "__main__":
    importlib.import_module("phasediff_agent").AGENT.call()
