"""Times `check` on a pair of quick native compilers, beside a shell loop and lit. Needs cc and bash."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import CHECK, CORES, row, timed

# Reads its program, computes for a while, and prints a dump of the program's words.
COMPILER = r"""
#include <stdio.h>
#include <time.h>
const char *build = BUILD;
int main(int argc, char **argv) {
    char word[64];
    FILE *program = fopen(argv[argc - 1], "r");
    if (!program) return 1;
    while (clock() < MILLISECONDS * (CLOCKS_PER_SEC / 1000))
        for (volatile int turn = 0; turn < 20000; turn++) {}
    printf("(program");
    while (fscanf(program, "%63s", word) == 1) printf("\n  (word \"%s\")", word);
    puts(")");
}
"""
CONFIGURATION = """
corpus = ["cases/*.src"]
reference.command = "./reference"
candidate.command = "./candidate"
phases.parse = {args = "{file}", format = "sexpr"}
"""
LIT_CONFIGURATION = """
import os, lit.formats
config.name, config.suffixes, config.test_format = "native", [".src"], lit.formats.ShTest()
config.test_exec_root = os.path.join(os.path.dirname(__file__), "lit")
"""


def build(project: Path, side: str, edition: int, milliseconds: int) -> None:
    flags = [f'-DBUILD="{side} {edition}"', f"-DMILLISECONDS={milliseconds}"]
    subprocess.run(["cc", *flags, "-xc", "-", "-o", project / side], input=COMPILER, text=True, check=True)


def lay_out(project: Path, count: int, milliseconds: int) -> None:
    (project / "cases").mkdir()
    # cmp, because lit starts Python for its own diff.
    run = f"RUN: {project}/reference %s >%t.1 && {project}/candidate %s >%t.2 && cmp %t.1 %t.2\n"
    for number in range(count):
        words = " ".join(f"w{number}_{place}" for place in range(100))
        (project / "cases" / f"p{number:05}.src").write_text(f"{run}{words}\n")
    (project / "phasediff.toml").write_text(CONFIGURATION)
    (project / "lit.cfg").write_text(LIT_CONFIGURATION)
    for side in ("reference", "candidate"):
        build(project, side, 0, milliseconds)


def one_round(project: Path, edition: int, milliseconds: int) -> dict[str, float]:
    """The shell loop is the quickest that we could write: one bash for each core."""
    loop = 'for program; do diff <(./reference "$program") <(./candidate "$program") || exit; done'
    programs = sorted(map(str, (project / "cases").iterdir()))
    share = str(-(-len(programs) // CORES))
    xargs = ("xargs", "-0", "-n", share, "-P", str(CORES), "bash", "-c", loop, "loop")
    times = {"loop": timed(xargs, project, "\0".join(programs))}
    times["lit"] = timed((str(Path(sys.executable).parent / "lit"), "-j", str(CORES), "cases"), project)
    shutil.rmtree(project / ".phasediff", ignore_errors=True)
    times["empty"] = timed(CHECK, project)
    build(project, "candidate", edition, milliseconds)
    times["changed"] = timed(CHECK, project)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--milliseconds", type=int, default=8, help="the processor time of one call")
    parser.add_argument("--rounds", type=int, default=3, help="each time is the fastest of these")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="phasediff-bench-") as name:
        lay_out(Path(name), options.programs, options.milliseconds)
        rounds = [one_round(Path(name), n + 1, options.milliseconds) for n in range(options.rounds)]
    best = {work: min(times[work] for times in rounds) for work in rounds[0]}
    print("| Work | Time | Against the shell loop | Target |\n|---|---|---|---|")
    print(f"| Shell loop | {best['loop']:.1f} s | | |")
    print(f"| lit | {best['lit']:.1f} s | {best['loop'] / best['lit']:.2f}x | |")
    for work, key, target in (("empty cache", "empty", 1.0), ("candidate changed", "changed", 1.8)):
        ratio = best["loop"] / best[key]
        row(f"`check`, {work}", f"{best[key]:.1f} s", f"{ratio:.2f}x", f"{target}x", is_met=ratio >= target)


if __name__ == "__main__":
    main()
