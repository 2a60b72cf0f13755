"""Time and memory of reading and diffing dumps: `python benchmarks/dumps.py [--megabytes N]`.

The real dumps need PHASEDIFF_MTC and PHASEDIFF_MTC_HEAD, and that part is skipped without them.
Times are processor seconds. Each synthetic pair runs in a process of its own, so that its peak is its own.
"""

import argparse
import os
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path

import sexpdata
from deepdiff import DeepDiff

import phasediff.compare.diff.tree  # noqa: F401  (imported here, so that no measurement pays for it)
from phasediff.compare.diff.explain import explain
from phasediff.compare.dumps.level import read_level
from phasediff_oracles.milktea.profile import PROFILE

TOKEN = b'(token :type :identifier :lexeme "name%d" :literal nil :line %d :column %d :start_offset %d)'
STATEMENT = (
    b'(IR::LocalDecl :name "x" :type (Types::Primitive :name "int") '
    b':value (IR::IntegerLiteral :value %d :type (Types::Primitive :name "int")) :line 4)'
)


def functions(size: int, changed: bool) -> bytes:
    body = b" ".join(STATEMENT % number for number in range(20))
    bodies = [body] * (size // len(body))
    if changed:
        bodies[len(bodies) // 2] = body.replace(b":value 7 ", b":value 8 ")
    listed = b" ".join(b'(IR::Function :name "f%d" :body (%b))' % pair for pair in enumerate(bodies))
    return b"(IR::Program :functions (%b))\n" % listed


def tokens(size: int, column: int, dropped_every: int = 0) -> bytes:
    numbers = range(100_000_000, 100_000_000 + size // 112)
    kept = (number for number in numbers if not dropped_every or number % dropped_every)
    return b"(%b)\n" % b" ".join(TOKEN % (number, number, column, number) for number in kept)


def nest(size: int, changed: bool) -> bytes:
    level = b'(Block :text "%b" :inner ' % (b"x" * (size // 5000))
    return level * 5000 + (b"2" if changed else b"1") + b")" * 5000


def every_node(node: bytes, root: bytes, separator: bytes) -> Callable[[int, bool], bytes]:
    """Functions of 20 statements. Each `#` is a number of its own, which the candidate has wrong."""

    def dump(size: int, changed: bool) -> bytes:
        head, statement, tail = (piece.replace(b"#", b"%d") for piece in node.split(b"$"))
        function = head + separator.join([statement] * 20) + tail
        slots, numbers = function.count(b"%d"), count(1_000_000 + 7 * changed, 1 + changed)
        total = size // len(function % ((1_000_000,) * slots))
        return root % separator.join(function % tuple(islice(numbers, slots)) for _ in range(total))

    return dump


EVERY_NODE = {
    "sexpr": every_node(
        b'(Function :name "f#" :body ($(Let :name "x#" :value (Int :value #) :line 4)$))',
        b"(Module :body (%b))",
        b" ",
    ),
    "json": every_node(
        b'["def",["@ident","f#",[1,4]],[$["assign",["@ident","x#",[2,2]],["@int","#",[2,6]]]$]]',
        b'["program",[%b]]',
        b",",
    ),
    "tree": every_node(
        b"FunctionDef(name='f#', body=[$Assign(id='x#', value=Constant(value=#), lineno=4)$])",
        b"Module(body=[%b])",
        b", ",
    ),
    "text": every_node(
        b"|-FunctionDecl <line:1:1> f#\n$| |-VarDecl <col:3> x#\n| | `-IntegerLiteral <col:7> #\n$",
        b"TranslationUnitDecl\n%b",
        b"",
    ),
}
# Each pair's format, and its dump of a size as the reference or the candidate has it.
PAIRS: dict[str, tuple[str, Callable[[int, bool], bytes]]] = {
    "one value differs": ("sexpr", functions),
    "one token in 1,000 is dropped": ("sexpr", lambda size, changed: tokens(size, 1, 1000 * changed)),
    "every token's column differs": ("sexpr", lambda size, changed: tokens(size, 1 + changed)),
    "the bottom of 5,000 levels": ("sexpr", nest),
    **{f"every node differs: {format}": (format, dump) for format, dump in EVERY_NODE.items()},
}


def seconds_of(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def diffed(reference: bytes, candidate: bytes, format: str = "sexpr") -> int:
    read_level.cache_clear()
    return explain(format, reference, candidate, source=b"", language=PROFILE).count


def measure_pair(name: str, size: int) -> tuple[float, float]:
    """Seconds, and the process's peak in MB with both dumps held."""
    format, dump = PAIRS[name]
    pair = dump(size, False), dump(size, True)
    seconds = seconds_of(lambda: diffed(*pair, format))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def scaling(megabytes: float) -> None:
    print(f"{'':<32}{megabytes / 10:>7g} MB{megabytes:>7g} MB   ratio   peak memory")
    for name in PAIRS:
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            small, _ = pool.submit(measure_pair, name, int(megabytes * 1e5)).result()
            large, peak = pool.submit(measure_pair, name, int(megabytes * 1e6)).result()
        print(f"{name:<32}{small:>8.2f} s{large:>8.2f} s{large / small:>7.1f}x{peak:>11,.0f} MB", flush=True)


def home_of(command: list[str]) -> Path:
    """The tree that holds bin/mtc."""
    return Path(command[-1]).resolve().parent.parent


def real_dumps(commands: list[list[str]]) -> None:
    program = home_of(commands[0]) / "examples" / "language_baseline.mt"
    dumps = [
        subprocess.run(
            [*command, "lower", "--sexpr", program],
            capture_output=True,
            check=True,
            env={**os.environ, "LC_ALL": "C.UTF-8"},
        ).stdout.replace(os.fsencode(home_of(command)), os.fsencode(home_of(commands[0])))
        for command in commands
    ]
    plain = seconds_of(lambda: DeepDiff(*(sexpdata.loads(dump.decode()) for dump in dumps)))
    ours = sorted(seconds_of(lambda: diffed(*dumps)) for _ in range(5))[2]
    print(f"IR of language_baseline.mt: {len(dumps[0]) / 1e6:.1f} MB, {diffed(*dumps)} differences")
    print(f"  sexpdata and DeepDiff {plain:.2f} s; phasediff {ours:.2f} s (median of 5); {plain / ours:.0f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=100, help="the size of the larger pair")
    arguments = parser.parse_args()
    compilers = [shlex.split(os.environ.get(name, "")) for name in ("PHASEDIFF_MTC", "PHASEDIFF_MTC_HEAD")]
    if all(compilers):
        real_dumps(compilers)
    else:
        print("real dumps skipped: set PHASEDIFF_MTC and PHASEDIFF_MTC_HEAD")
    scaling(arguments.megabytes)
