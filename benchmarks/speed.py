"""Times the edit-and-compare loop beside its baselines. docs/reference/figures.md gives the method.

PHASEDIFF_MTC is the command of mtc. Without it, only the rows that need no real compiler are measured.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from phasediff.config.load import Flags, load_config
from phasediff.running.compiler import Compiler

CORPUS = Path(__file__).resolve().parent.parent / "corpus" / "milktea"
PHASES = {
    "lex": "lex --sexpr {file}",
    "parse": "parse --sexpr {file} -I {root}",
    "check": "check {file} -I {root}",
    "lower": "lower --sexpr {file} -I {root}",
    "emit-c": "emit-c {file} -I {root}",
}
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
PYTEST = (sys.executable, "-m", "pytest", "-q")
PYTEST_ON_ALL_CORES = (*PYTEST, "-n", str(CORES))
CHECK = (sys.executable, "-m", "phasediff", "check", "-n", str(CORES))
INSTANT_COMPILER = "#!/bin/sh\necho '(dump)'\n"
REPEATS = 3


def timed(command: tuple[str, ...], directory: Path, stdin: str = "") -> float:
    """Elapsed seconds. Processor time would miss the compilers in `<(...)`, for which bash does not wait."""
    env = {**os.environ, "LANG": "C.UTF-8"}
    started = time.monotonic()
    finished = subprocess.run(command, cwd=directory, env=env, input=stdin, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{finished.stdout[-3000:]}{finished.stderr[-3000:]}")
    return time.monotonic() - started


def fastest(command: tuple[str, ...], directory: Path) -> float:
    return min(timed(command, directory) for _ in range(REPEATS))


def lay_out(directory: Path, count: int, commands: list[str], declared: str = "") -> Path:
    """A project of `count` programs: the core corpus, over and over under new names."""
    shutil.copytree(CORPUS / "core" / "lib", directory / "core" / "lib")
    (directory / "cases").mkdir()
    originals = sorted((CORPUS / "core").glob("*.mt"))
    for number in range(count):
        original = originals[number % len(originals)]
        shutil.copy(original, directory / "cases" / f"p{number:05}_{original.name}")
    lines = ['language = "milktea"', 'corpus = ["cases/*.mt"]', 'roots = ["."]', "phases.run.enabled = false"]
    for side, command in zip(("reference", "candidate"), commands, strict=True):
        lines += [f"[{side}]", f"command = {shlex.split(command)}", declared]
    (directory / "phasediff.toml").write_text("\n".join(lines))
    return directory


def two_installations(mtc: str, directory: Path) -> list[str]:
    """The given mtc, and a copy of it in another directory."""
    config = load_config(Flags(language="milktea", reference=mtc), directory)
    command = Compiler(config, config.side("reference")).command
    home = config.language.compiler_home(command)
    if not home:
        sys.exit("PHASEDIFF_MTC must run bin/mtc of a Milk Tea tree")
    for name in ("bin", "lib", "std", "config"):
        shutil.copytree(home / name, directory / "copy" / name)
    copy = [word.replace(str(home), str(directory / "copy")) for word in command]
    return [shlex.join(command), shlex.join(copy)]


def shell_loop(project: Path, commands: list[str], every: int) -> float:
    """One process for each side and phase, and diff, on all cores; scaled up from every Nth program."""
    programs = sorted((project / "cases").iterdir())
    sample = programs[::every]
    jobs = []
    for program in sample:
        for template in PHASES.values():
            args = template.format(file=shlex.quote(str(program)), root=shlex.quote(str(project)))
            # IR holds each side's install path, so diff may well find a difference.
            jobs.append(f"diff <({commands[0]} {args}) <({commands[1]} {args}) >/dev/null; [ $? -le 1 ]")
    # Each job keeps two processes busy, so this many leave no core idle.
    loop = ("xargs", "-0", "-n", "1", "-P", str(CORES), "bash", "-c")
    return timed(loop, project, "\0".join(jobs)) * len(programs) / len(sample)


def bare_pytest(directory: Path, count: int) -> float:
    directory.mkdir()
    test = f"import pytest\n@pytest.mark.parametrize('n', range({count}))\ndef test_nothing(n): pass\n"
    (directory / "test_bare.py").write_text(test)
    return fastest(PYTEST, directory)


def row(*cells: str, is_met: bool) -> None:
    print(f"| {' | '.join(cells)}: {'met' if is_met else 'MISSED'} |", flush=True)


def faster(work: str, baseline: float, measured: float, target: int) -> None:
    ratio = baseline / measured
    times = f"{baseline:.0f} s", f"{measured:.1f} s"
    row(work, *times, f"{ratio:.1f}x faster", f"{target}x", is_met=ratio >= target)


def growth(work: str, small: float, large: float) -> None:
    ratio = large / small
    times = f"{small:.1f} s", f"{large:.1f} s"
    row(work, *times, f"{ratio:.1f}x the time", "at most 12x", is_met=ratio <= 12)


def item_cost(work: str, small: Path, large: Path, count: int) -> None:
    """The time that one more item adds, so that start-up cancels out. Both caches are full."""
    few, many = count // 10 * len(PHASES), count * len(PHASES)
    bare_runs = bare_pytest(small.with_suffix(".bare"), few), bare_pytest(large.with_suffix(".bare"), many)
    our_runs = fastest(PYTEST, small), fastest(PYTEST, large)
    bare, ours = ((long - short) * 1000 / (many - few) for short, long in (bare_runs, our_runs))
    times = f"{bare:.2f} ms", f"{ours:.2f} ms"
    row(work, *times, f"{ours - bare:.2f} ms more", "at most 3 ms", is_met=ours - bare <= 3)


def with_mtc(mtc: str, scratch: Path, count: int, every: int) -> None:
    commands = two_installations(mtc, scratch)
    small, large = (
        lay_out(scratch / "small", count // 10, commands),
        lay_out(scratch / "large", count, commands),
    )
    baseline = shell_loop(large, commands, every)
    empty = timed(PYTEST_ON_ALL_CORES, large)
    faster("Corpus, empty cache, `pytest -n`", baseline, empty, 10)
    faster("Corpus, nothing changed, `pytest -n`", baseline, fastest(PYTEST_ON_ALL_CORES, large), 150)
    faster("Corpus, nothing changed, `check`", baseline, fastest(CHECK, large), 150)
    growth(f"{count // 10} to {count} programs, mtc, empty cache", timed(PYTEST_ON_ALL_CORES, small), empty)
    item_cost("An item that agrees, mtc's outcomes cached", small, large, count)


def without_mtc(scratch: Path, count: int) -> None:
    compiler = scratch / "instant"
    compiler.write_text(INSTANT_COMPILER)
    compiler.chmod(0o755)
    commands = [shlex.join([str(compiler), side]) for side in ("one", "other")]
    projects = [lay_out(scratch / f"instant{n}", n, commands, "sources = []") for n in (count, count * 10)]
    work = f"{count} to {count * 10:,} programs, instant compiler"
    growth(f"{work}, empty cache, `check`", *(timed(CHECK, project) for project in projects))
    growth(f"{work}, cached, `pytest -n`", *(timed(PYTEST_ON_ALL_CORES, project) for project in projects))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=200, help="the size of the corpus; at least 10")
    parser.add_argument(
        "--every",
        type=int,
        default=1,
        metavar="N",
        help="time the shell loop on every Nth program, and scale it",
    )
    options = parser.parse_args()
    if options.programs < 10 or options.every < 1:
        parser.error("--programs must be at least 10, and --every at least 1")
    sampled = f"; the shell loop is scaled from 1 program in {options.every}" if options.every > 1 else ""
    print(f"{options.programs} programs, {len(PHASES)} phases, {CORES} cores{sampled}\n")
    print("| Work | Baseline | phasediff | Result | Target |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="phasediff-bench-") as name:
        if mtc := os.environ.get("PHASEDIFF_MTC"):
            with_mtc(mtc, Path(name), options.programs, options.every)
        without_mtc(Path(name), options.programs)
    if not mtc:
        print("\nNot measured: the rows on mtc. Set PHASEDIFF_MTC to its command.")


if __name__ == "__main__":
    main()
