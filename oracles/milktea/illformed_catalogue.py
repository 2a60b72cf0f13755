"""Deliberate errors. Each stands alone, so it is an error in whatever program it is put."""

from __future__ import annotations

import random
import re
from functools import cache
from typing import NamedTuple

from phasediff_oracles.milktea.demo import CORPUS


class Mistake(NamedTuple):
    phase: str
    name: str
    # A line that begins with "| " is a declaration, and goes at the end of the file. One that begins with
    # "+ " goes in the module bad_m, which is then imported. The others are statements.
    # `fill` chooses a type, an operator or a number for each $placeholder.
    text: str


def fill(text: str, chance: random.Random) -> str:
    family = chance.choice((("byte", "short", "int", "long"), ("ubyte", "ushort", "uint", "ulong")))
    narrow, wide = sorted(chance.sample(range(4), 2))
    bits = 8 * 2**narrow - (family[0] == "byte")
    values = {
        "$wide": family[wide],
        "$narrow": family[narrow],
        "$limit": str(2**bits),
        "$T": chance.choice(family),
        "$op": chance.choice(("+", "-", "*", "/", "%", "&", "|", "^")),
        "$compare": chance.choice(("<", "<=", ">", ">=", "==", "!=")),
        "$logic": chance.choice(("and", "or")),
        "$keyword": chance.choice(("if", "while", "struct", "return", "match", "defer", "let")),
        "$stray": chance.choice("$`{};\\"),
    }
    for placeholder, value in values.items():
        text = text.replace(placeholder, value)
    return text


_LEXICAL = {
    "a stray character": "let bad_a = 1 $stray 2",
    "a tab": "let bad_a =\t1",
    "a tab in a comment": "let bad_a = 1 # a\tb",
    "a letter outside ASCII": "let bad_\xc3\xa9 = 1",
    "an unterminated string": 'let bad_a = "open',
    "an unterminated C string": 'let bad_a = c"open',
    "a string whose quote is escaped": 'let bad_a = "open\\"',
    "an unterminated character": "let bad_a = 'a",
    "an empty character": "let bad_a = ''",
    "two letters in a character": "let bad_a = 'ab'",
    "a bad hexadecimal escape": "let bad_a = '\\xg1'",
    "an unterminated interpolation": 'let bad_a = f"#{1"',
    "an unterminated heredoc": "let bad_a = <<-BAD_END",
    "an unclosed bracket": "let bad_a = (1 $op 2",
    "a stray closing bracket": "let bad_a = 1 $op 2)",
    "indentation that is no multiple of four": "if true:\n  let bad_a = 1",
    "indentation by two levels": "if true:\n        let bad_a = 1",
}
_SYNTACTIC = {
    "a missing colon": "if true\n    let bad_a = 1",
    "a block with no body": "while false:\nlet bad_a = 1",
    "a missing operand": "let bad_a = (1 $op )",
    "a missing operator": "let bad_a = 1 2",
    "a missing value": "let bad_a =",
    "a missing comma": "let bad_a = bad_f(1 2)",
    "two commas": "let bad_a = bad_f(1,, 2)",
    "brackets that do not match": "let bad_a = (1 $op 2]",
    "a keyword as a name": "let $keyword = 1",
    "a line that begins with an operator": "let bad_a = 1\n* 2",
    "an else with no if": "let bad_a = 1\nelse:\n    let bad_b = 2",
    "a for with no in": "for bad_a 0..2:\n    let bad_b = 1",
    "indentation with no block": "let bad_a = 1\n    let bad_b = 2",
    "an if expression with no else": "let bad_a = if true: 1",
    "a parameter with no type": "| function bad_f(a) -> $T:\n|     return 1",
    "a field with no type": "| struct BadS:\n|     a",
    "a constant with no type": "| const BAD_C = 1",
    "a statement outside a function": "| return 1",
}
_STRUCT = "\n| struct BadS:\n|     a: $T"
_ENUM = "\n| enum BadE: int\n|     one = 1\n|     two = 2"
_FUNCTION = "\n| function bad_f(a: $narrow) -> $narrow:\n|     return a"
_POINTER = "var bad_a: $T = 1\nlet bad_p = ptr_of(bad_a)\n"
_ARRAY = "var bad_a: array[$T, 3]\n"
_SEMANTIC = {
    "an unknown name": "let bad_a = bad_b",
    "an unknown function": "bad_f()",
    "an unknown type": "var bad_a: BadS",
    "an unknown field": "let bad_a = BadS(a = 1).b" + _STRUCT,
    "an unknown field in a constructor": "let bad_a = BadS(b = 1)" + _STRUCT,
    "an unknown enum member": "let bad_a = BadE.three" + _ENUM,
    "a name used before its declaration": "let bad_a = bad_b\nlet bad_b = 1",
    "a name used after its block": "if true:\n    let bad_a = 1\nlet bad_b = bad_a",
    "a loop variable used after its loop": "for bad_a in 0..2:\n    let bad_b = 1\nlet bad_c = bad_a",
    "a local declared twice": "let bad_a = 1\nlet bad_a = 2",
    "a function declared twice": _FUNCTION + _FUNCTION,
    "a field declared twice": _STRUCT + "\n|     a: bool",
    "a parameter declared twice": "| function bad_f(a: $T, a: $T) -> $T:\n|     return a",
    "an assignment to a let": "let bad_a: $T = 1\nbad_a = 2",
    "a compound assignment to a let": "let bad_a: $T = 1\nbad_a $op= 2",
    "an assignment to a field of a let": "let bad_a = BadS(a = 1)\nbad_a.a = 2" + _STRUCT,
    "an assignment to a constant": "BAD_C = 2\n| const BAD_C: $T = 1",
    "an assignment to a parameter": "| function bad_f(a: $T) -> $T:\n|     a = 1\n|     return a",
    "an assignment to a loop variable": "for bad_a in 0..2:\n    bad_a = 1",
    "a bool as an integer": "let bad_a: $T = true",
    "an integer as a bool": "let bad_a: $T = 1\nlet bad_b: bool = bad_a",
    "a string assigned to an integer": 'var bad_a: $T = 1\nbad_a = "one"',
    "a field of the wrong type": "let bad_a = BadS(a = true)" + _STRUCT,
    "a narrowing initialiser": "var bad_a: $wide = 1\nlet bad_b: $narrow = bad_a",
    "a narrowing assignment": "var bad_a: $wide = 1\nvar bad_b: $narrow = 1\nbad_b = bad_a",
    "a narrowing argument": "var bad_a: $wide = 1\nlet bad_b = bad_f(bad_a)" + _FUNCTION,
    "a narrowing return": "| function bad_f(a: $wide) -> $narrow:\n|     return a",
    "a literal that does not fit": "let bad_a: $narrow = $limit",
    "int mixed with ulong": "var bad_a: int = 1\nvar bad_b: ulong = 1\nlet bad_c = bad_a $op bad_b",
    "arithmetic on a bool": "var bad_a: $T = 1\nlet bad_b = bad_a $op true",
    "an integer compared with a bool": "var bad_a: $T = 1\nlet bad_b = bad_a $compare true",
    "logic on an integer": "var bad_a: $T = 1\nlet bad_b = true $logic bad_a",
    "not on an integer": "var bad_a: $T = 1\nlet bad_b = not bad_a",
    "an integer as the condition of an if": "var bad_a: $T = 1\nif bad_a:\n    bad_a = 0",
    "an integer as the condition of a while": "var bad_a: $T = 1\nwhile bad_a:\n    bad_a = 0",
    "branches of different types": "let bad_a = if true: 1 else: false",
    "too few arguments": "let bad_a = bad_f()" + _FUNCTION,
    "too many arguments": "let bad_a = bad_f(1, 2)" + _FUNCTION,
    "an argument of the wrong type": "let bad_a = bad_f(true)" + _FUNCTION,
    "a call of an integer": "let bad_a: $T = 1\nlet bad_b = bad_a(1)",
    "a return of the wrong type": "| function bad_f() -> $T:\n|     return true",
    "a missing return": "| function bad_f(a: bool) -> $T:\n|     if a:\n|         return 1",
    "a break outside a loop": "| function bad_f() -> void:\n|     break",
    "a continue outside a loop": "| function bad_f() -> void:\n|     continue",
    "a return inside a defer": "| function bad_f() -> void:\n|     defer:\n|         return",
    "an index into an integer": "var bad_a: $T = 1\nlet bad_b = bad_a[0]",
    "a bool as an index": _ARRAY + "let bad_b = bad_a[true]",
    "a constant index out of range": _ARRAY + "let bad_b = bad_a[3]",
    "too many elements": "let bad_a = array[$T, 2](1, 2, 3)",
    "a read of a raw pointer outside unsafe": ("| function bad_f(p: ptr[$T]) -> $T:\n|     return read(p)"),
    "a read of a pointer that may be null": (
        "| function bad_f(p: ptr[$T]?) -> $T:\n|     unsafe:\n|         return read(p)"
    ),
    "a pointer to another type": _POINTER + "let bad_q: ptr[bool] = bad_p",
    "null for a pointer that cannot be null": "let bad_p: ptr[$T] = null",
    "a match that leaves out a member": "match BadE.one:\n    BadE.one:\n        let bad_a = 1" + _ENUM,
    "a match on an integer with no wildcard": "var bad_a: int = 1\nmatch bad_a:\n    1:\n        bad_a = 2",
    "a private function": "let bad_a = bad_m.bad_f()\n+ function bad_f() -> $T:\n+     return 1",
    "a private constant": "let bad_a = bad_m.BAD_C\n+ const BAD_C: $T = 1",
    "a private type": "var bad_a: bad_m.BadS\n+ struct BadS:\n+     a: $T",
    "a name that a module lacks": "let bad_a = bad_m.BAD_D\n+ public const BAD_C: $T = 1",
    "a constant division by zero": "| const BAD_C: $T = 1 / 0",
}

MISTAKES = tuple(
    Mistake(phase, name, text)
    for phase, texts in (("check", _SEMANTIC), ("parse", _SYNTACTIC), ("lex", _LEXICAL))
    for name, text in texts.items()
)

# These are about a file as a whole, so they cannot be added to another.
_WHOLE_FILE = re.compile(r"^(external$|import |.*function main\b)", re.M)
# mtc 0.4.23 accepts this one.
_ALLOWED_LATER = "comparing_structs"


@cache
def rare_mistakes() -> tuple[Mistake, ...]:
    """The corpus's refusals for the rest of the language, in an order that mixes their topics."""
    found = []
    for path in sorted((CORPUS / "mtc_only/refused").glob("*.mt")):
        phase, _, name = path.stem.partition("_")
        text = path.read_text(encoding="latin-1")
        if not _WHOLE_FILE.search(text) and name != _ALLOWED_LATER:
            declarations = "\n".join(f"| {line}" for line in text.splitlines())
            found.append(Mistake(phase, name.replace("_", " "), declarations))
    return tuple(random.Random(0).sample(found, len(found)))
