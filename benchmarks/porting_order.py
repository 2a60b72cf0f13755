"""Takes five features out of stage 0, puts them back in the recommended order, and counts what turns green.

python benchmarks/porting_order.py [--sets N] [--seed S] [--seen] [--directory DIR]
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lacking_compiler import SEEN, STYLES, UNSEEN, first_use

from phasediff.config.load import Flags, load_config
from phasediff.suite.check import check
from phasediff.suite.porting.plan import porting_order
from phasediff.suite.run import Run
from phasediff_oracles.milktea.stage0 import modules

HERE = Path(__file__).resolve().parent
CONFIGURATION = """
language = "milktea"
corpus = ["core/**/*.mt"]
roots = ["."]
reruns = 0
[reference]
command = "{{python}} -m phasediff_oracles.milktea.stage0"
[candidate]
command = "{{python}} lacking_compiler.py"
sources = ["lacking_compiler.py"]
preload = ["phasediff_oracles.milktea.stage0.main"]
env = {{ LACKING = "{lacking}", STYLE = "{style}" }}
"""


def run(directory: Path, lacking: list[str], style: str, files: Iterable[str] = ()) -> Run:
    (directory / "phasediff.toml").write_text(CONFIGURATION.format(lacking=",".join(lacking), style=style))
    paths = [directory / file for file in files]
    return check(load_config(Flags(), directory), paths, ("check",), to_merge=False)


def failing(finished: Run) -> set[str]:
    return {result.file for result in finished.results if not result.verdict.passes}


def refused_in(directory: Path, file: str, lacking: list[str]) -> str:
    """What a porter who opens the step's example finds to be missing."""
    roots = [str(directory)]
    program = modules.read_imports(modules.read_root(str(directory / file), roots), roots)
    return next(use[1] for module in program if (use := first_use(module.file, lacking)))


def trial(directory: Path, removed: list[str], style: str) -> Iterator[tuple[str, str, int, int]]:
    """For each of five steps: the feature, what the order called it, its promise, and what turned green."""
    first = run(directory, removed, style)
    red, lacking = failing(first), list(removed)
    for step in porting_order(first)[:5]:
        feature = refused_in(directory, step.example, removed)
        lacking = [name for name in lacking if name != feature]
        before, red = red, failing(run(directory, lacking, style, red)) if red else set()
        yield feature, step.feature, len(step.files), len(before - red)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=12)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--directory", type=Path, help="keeps the reference's outcomes between runs")
    parser.add_argument("--seen", action="store_true", help="the features that the order was designed on")
    options = parser.parse_args()
    tally = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        directory = (options.directory or Path(scratch)).resolve()
        shutil.copytree(HERE.parent / "corpus/milktea/core", directory / "core", dirs_exist_ok=True)
        shutil.copy(HERE / "lacking_compiler.py", directory)
        for seed in range(options.seed, options.seed + options.sets):
            style = STYLES[seed % len(STYLES)]
            removed = random.Random(seed).sample(sorted(SEEN if options.seen else UNSEEN), 5)
            print(f"seed {seed} ({style}): {', '.join(removed)}")
            for feature, name, promised, green in trial(directory, removed, style):
                is_kept = abs(green - promised) <= 0.2 * promised
                tally[style, is_kept] += 1
                mark = "ok" if is_kept else "MISS"
                print(f"  {mark:4} {promised:3} promised {green:3} green  {feature}: {name}")
    for style in STYLES:
        print(f"{style}: {tally[style, True]} of {tally[style, True] + tally[style, False]} steps within 20%")


if __name__ == "__main__":
    main()
