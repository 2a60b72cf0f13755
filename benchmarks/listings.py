"""Time to explain text, C and assembly in which every line differs: `python listings.py [MB [NAME...]]`.

Times are processor seconds for the whole comparison of two outputs, the ledger's marks included.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import phasediff.compare.diff.explain  # noqa: F401  (imported here, so that no measurement pays for it)
from phasediff.compare.judge import judge
from phasediff.config.load import Flags, load_config
from phasediff.model import Outcome, Program, Status

ROWS = 20
LETTERS = str.maketrans("0123456789", "ghijklmnop")


def text(number: int, side: int) -> str:
    return f"token name{number} at {number}:{number % 80 + side}\n"


def long_lines(number: int, side: int) -> str:
    return "".join(f"value {number}.{row + side} " for row in range(100)) + "\n"


def words(number: int, side: int) -> str:
    """No line has a counterpart."""
    letters = sha256(b"%d %d" % (number, side)).hexdigest().translate(LETTERS)
    return f"{letters[:7]} {letters[7:14]} {letters[14:28]}\n"


def c(number: int, side: int) -> str:
    body = "".join(f"  int v{row} = (a + {number}) {'*/'[side]} {row + 1};\n" for row in range(ROWS))
    return f"{('int', 'long')[side]} f{number}(int a) {{\n{body}  return v{side}; }}\n"


def assembly(number: int, side: int) -> str:
    label = f".L{number + side}"
    body = "".join(f"\t{('addl', 'subl')[side]}\t${number}, -{4 * row}(%rbp)\n" for row in range(ROWS))
    return f"\t.globl\tf{number}\nf{number}:\n{label}:\n{body}\tjne\t{label}\n"


def llvm(number: int, side: int) -> str:
    body = "".join(f"  %{row + side + 2} = add i32 %{row + side + 1}, {number}\n" for row in range(ROWS))
    return f"define i32 @f{number}(i32 %0) {{\n{body}}}\n"


DUMPS: dict[str, tuple[str, Callable[[int, int], str]]] = {
    "text": ("text", text),
    "text in long lines": ("text", long_lines),
    "unrelated text": ("text", words),
    "C": ("c", c),
    "assembly": ("text", assembly),
    "LLVM IR": ("text", llvm),
}


def measure(name: str, size: int) -> str:
    format, piece = DUMPS[name]
    numbers = range(10**6, 10**6 + size // len(piece(10**6, 0)))
    dumps = ("".join(piece(number, side) for number in numbers).encode() for side in (0, 1))
    outcomes = [Outcome(Status.OK, 0, dump) for dump in dumps]
    config = load_config(Flags(language="c"), Path("/"))
    phase = replace(config.phase("compile"), format=format)
    start = time.process_time()
    result = judge(config, Program(Path(__file__), "program"), phase, *outcomes)
    seconds = time.process_time() - start
    return f"{name:<20}{seconds:6.1f} s  {result.difference_count:>11,} differences: {result.summary[:60]}"


if __name__ == "__main__":
    for name in sys.argv[2:] or DUMPS:
        print(measure(name, int(float(sys.argv[1] if sys.argv[1:] else 10) * 1e6)), flush=True)
