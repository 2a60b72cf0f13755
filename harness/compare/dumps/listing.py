"""Recognises assembly and LLVM IR, and splits them into functions and variables."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

_SAMPLE = 200_000  # bytes in which a listing must show what it is
_MOST_STEMS = 50
_NUMBERED = re.compile(rb"(?<![\w.])[A-Za-z_.][\w.]*+(?<=\d)")
_LABEL = re.compile(rb"\n[ \t]*([\w.]++):")


@dataclass(frozen=True)
class Notation:
    """All that is particular to one kind of listing. Each pattern sees many lines at once."""

    name: str
    suffix: str  # by which a compiler knows such a file
    signs: tuple[re.Pattern[bytes], ...]  # a text that has them all is in this notation
    header: re.Pattern[bytes]  # the lines at the top, which belong to no symbol
    symbol: re.Pattern[bytes]  # the line that defines one; the only group that matches is its name
    jump: re.Pattern[bytes]  # finds a label that is jumped to. One like it is no symbol ...
    declared: re.Pattern[bytes]  # ... unless this finds it too
    code: re.Pattern[bytes]  # shows that a symbol is a function
    last_line: re.Pattern[bytes]  # of a function; the last match counts
    body: re.Pattern[bytes]  # the lines of a symbol that has no such line
    metadata: re.Pattern[bytes]  # where it starts; most is debug information
    # One group: a name that the compiler made up, or a string, in which nothing is a name.
    made_up: re.Pattern[bytes]
    local_starts: bytes  # names that start so are a function's own; the others are the whole file's
    defining: tuple[bytes, ...]  # what follows a name where it is defined
    heading: bytes  # starts a line that defines all its local names
    types: re.Pattern[bytes]  # finds the names that look made up and are not
    sigil: bytes  # what `made_up` leaves off a local name
    own_words: re.Pattern[bytes]  # in one line, those that are never the program's
    comment: re.Pattern[bytes]
    remark: re.Pattern[bytes]  # the debug information among instructions
    register: re.Pattern[bytes]
    symbol_sigil: bytes

    def spelt(self, part: Part) -> bytes:
        """Its name as the code has it."""
        return (b"" if part.kind == "attributes" else self.symbol_sigil) + part.name.encode()

    def is_constant(self, part: Part) -> bool:
        """Whether it is data under a name that the compiler made up."""
        return part.kind != "function" and bool(self.made_up.fullmatch(self.spelt(part)))


class Part(NamedTuple):
    """Whole lines. A symbol's part includes those that lead up to it, such as its constants."""

    kind: str  # header, function, variable, attributes, trailer or metadata
    name: str
    text: bytes
    line: int  # in the listing, from 1

    @property
    def start(self) -> int:
        return self.line - 1


def _pattern(source: bytes) -> re.Pattern[bytes]:
    return re.compile(source, re.MULTILINE)


_NOTHING = _pattern(rb"\A(?!)")
_STRING = rb'"(?:[^"\\\n]++|\\.)*+"'
_LLVM_NAME = rb'@("[^"\n]*"|[\w.$-]+)'
_MACH_O_LABEL = rb"L(?:tmp|loh|set|func_\w+?|CPI|JTI|C|FB|FE|exception|ttbase\w*?|cst_\w+?)?\d+(?:_\d+)?"
_MACH_O_OTHERS = rb"LBB\d|[lL]_|l(?:CPI|JTI|tmp)\d|L\w*(?:debug|section|line|info|names|types|objc|cu_)"
_MIPS_LABEL = rb"\$(?:L[A-Z]*|tmp|func_[a-z]+|CPI|JTI)[\d_]+"
_SYMBOL = rb'(?![.\d]|\$\.|\$BB\d|%b|(?:%b|%b):)("[^"\n]*"|[\w.$]++):' % (
    _MACH_O_OTHERS,
    _MACH_O_LABEL,
    _MIPS_LABEL,
)
_CONSTANT = rb"(?:\.L|[lL]_|\$)\.str(?:\.\d+)?"
_INSTRUCTION = rb"^[ \t]+[a-z][\w.]*+(?![ \t]*[:=])"
DATA = rb"byte|\dbyte|short|value|[hx]?word|long|int|quad|octa|float|double|zero|space|skip|asci[iz]|string"

LLVM = Notation(
    "LLVM IR",
    ".ll",
    signs=(_pattern(rb'^(?:(?:define|declare) [^\n@]*@[^\n(]+\(|source_filename = "|; ModuleID = )'),),
    header=_pattern(rb"(?:(?:; ModuleID|source_filename|target |module |[%$]).*\n|\r?\n)*+"),
    symbol=_pattern(rb"^(?:(?:(?:define|declare) [^\n@]*+)?%b|attributes (#\d+))" % _LLVM_NAME),
    jump=_NOTHING,
    declared=_NOTHING,
    code=_pattern(rb"\Ade"),
    last_line=_pattern(rb"\n\}"),
    body=_pattern(rb".*\n?"),
    metadata=_pattern(rb"^!"),
    made_up=_pattern(
        rb'("[^"\n]*+"|[!#]\d++|@(?:\d++|\.str(?![\w.])|[\w.]+\.\d++)(?![\w.])'
        rb"|(?<=%)[\w.]++|^[\w.]++(?=:))"
    ),
    local_starts=bytes(set(range(256)) - set(b'"!#@')),
    defining=(b" = ", b":"),
    heading=b"define ",
    types=_pattern(rb"^%([\w.]+) = type "),
    sigil=b"%",
    own_words=_pattern(rb"(?<![%@\w.$])[a-z]+\b(?!:)"),
    comment=_pattern(rb';[^"\n]*$'),
    remark=_pattern(rb",? !dbg !\d+|^.*(?:@llvm\.dbg\.\w+|#dbg_\w+)\(.*"),
    register=_NOTHING,
    symbol_sigil=b"@",
)
ASSEMBLY = Notation(
    "assembly",
    ".s",
    signs=(
        _pattern(rb"^[\w.$]+:[ \t]*(?:[#;/].*)?\r?$"),
        _pattern(
            rb"^[ \t]*\.(?:text|globa?l|section|file|cfi_startproc)(?!\S|\s*=)"
            rb"|^[ \t]+(?:ret[lq]?|bx\s+lr)\s*$|^[ \t]*section \.text"
        ),
    ),
    header=_pattern(
        rb"(?:(?:[ \t]*\.(?:file|text|arch|cpu|intel_syntax|build_version|section\s+__TEXT,__text)\b.*"
        rb"|\.Ltext0:|\r?)\n)*+"
    ),
    symbol=_pattern(rb"^(?:%b|(%b):|[ \t]*+\.l?comm[ \t]+([\w.$]+))" % (_SYMBOL, _CONSTANT)),
    jump=_pattern(rb"\n[ \t]+[jbc][\w.]*+[ \t]+(?:\w+, *)*+([A-Za-z_][\w.$]*+)"),
    declared=_pattern(rb"\n[ \t]*+(?:\.?globa?l|\.type|\.weak|call[lq]?|bl|jal)[ \t]+([\w.$]++)"),
    code=_pattern(_INSTRUCTION),
    last_line=_pattern(
        rb"\n(?:[ \t]*\.cfi_endproc|\.?LFE\d+:|[ \t]*\.size\s[^,\n]*, *(?:\.|\.L\w+) *-"
        rb"|[ \t]*\S+ -- End function).*"
    ),
    # Up to the last instruction or, if there is none, the end of the data that follows the label.
    body=_pattern(rb"(?s:.*)%b.*\n?|.*\n?(?:[ \t]+\.(?:%b|size)\b.*\n?)*+" % (_INSTRUCTION, DATA)),
    metadata=_pattern(rb"^[ \t]*\.section\s+(?:\.debug_|__DWARF)"),
    made_up=_pattern(
        rb"(%b|BB\d++_\d++|%%bb\.\d++|(?:(?<![\w.])|(?=\.L)(?<=data\.))"  # a section may be named after one
        rb"(?:%b|@\.str(?:\.\d+)?|\.L(?!BB\d+_)[\w.]*\d|%b|%b|l(?:CPI|JTI|tmp)[\d_]+|[A-Za-z_][\w.]*\.\d+)"
        rb"(?![\w.]))" % (_STRING, _CONSTANT, _MACH_O_LABEL, _MIPS_LABEL)
    ),
    local_starts=b"%",
    defining=(b":",),
    heading=b"\n",
    types=_NOTHING,
    sigil=b"",
    own_words=_pattern(rb"^\s*[\w.]++(?!:)|%\w+"),
    comment=_pattern(rb'(?:^|(?<=\s))(?:#+,?|;|//) [^"\n]*$'),
    remark=_pattern(rb"^[ \t]*\.loc\s.*|^\.?L(?:tmp|VL|BB|BE|VU)\d+:"),
    register=_pattern(
        rb"%[a-z][a-z\d]*\b(?!\()|(?<=[\s,(\[{])\$?"
        rb"(?:(?:[abdhqrstvwx]|f[ast]?|[xyz]mm)\d\d?[bdw]?|[er]?(?:[a-d]x|[sd]i)|[a-d]l)\b"
    ),
    symbol_sigil=b"",
)


def notation_of(*texts: bytes) -> Notation | None:
    """The one that they are all in."""
    samples = [text[:_SAMPLE] for text in texts]
    for notation in (LLVM, ASSEMBLY):
        if all(sign.search(sample) for sign in notation.signs for sample in samples):
            return LLVM if notation is LLVM else _with_own_labels(notation, b"\n".join([b"", *samples]))
    return None


def _with_own_labels(notation: Notation, sample: bytes) -> Notation:
    """A compiler may number labels of any spelling, such as `else_3`. They are used, and never exported."""
    counts = Counter(_NUMBERED.findall(sample))
    labels = Counter(_LABEL.findall(sample))
    used = {name for name in labels if counts[name] > labels[name] and not notation.made_up.fullmatch(name)}
    stems = set(map(_stem, used)).difference(map(_stem, notation.declared.findall(sample)))
    if not stems:
        return notation
    own = rb"|(?<![\w.])(?:%b)\d++(?![\w.]))" % b"|".join(map(re.escape, sorted(stems)[:_MOST_STEMS]))
    return replace(notation, made_up=_pattern(notation.made_up.pattern[:-1] + own))


def _stem(name: bytes) -> bytes:
    return name.rstrip(b"0123456789")


def split_listing(text: bytes, notation: Notation) -> list[Part]:
    """Any text can be split, and its parts joined are that text."""
    parts, start, line = [], 0, 1
    for end, kind, name in _ends(text, notation):
        if end > start:
            parts.append(Part(kind, name.decode(errors="backslashreplace"), text[start:end], line))
            line += text.count(b"\n", start, end)
            start = end
    return parts


def part_at(parts: Sequence[Part], index: int) -> Part:
    """The one that holds the line with this index."""
    return parts[bisect_right(parts, index, key=attrgetter("start")) - 1]


def _name(symbol: re.Match[bytes]) -> bytes:
    return symbol[symbol.lastindex or 0]


def _ends(text: bytes, notation: Notation) -> Iterator[tuple[int, str, bytes]]:
    header = notation.header.match(text)
    end = header.end() if header else 0
    yield end, "header", b""
    declared = set(notation.declared.findall(b"\n" + text))
    inner = set(map(_stem, set(notation.jump.findall(text)) - declared))
    found = notation.symbol.finditer(text)
    symbols = [symbol for symbol in found if _name(symbol) in declared or _stem(_name(symbol)) not in inner]
    limits = [*(symbol.start() for symbol in symbols[1:]), len(text)]
    for symbol, limit in zip(symbols, limits, strict=False):
        rest = text[symbol.start() : limit]
        is_function = bool(notation.code.search(rest))
        marked = [last.end() - 1 for last in notation.last_line.finditer(rest)] if is_function else []
        if marked:
            length = rest.find(b"\n", marked[-1]) + 1 or len(rest)
        else:
            length = body.end() if (body := notation.body.match(rest)) else 0
        end = symbol.start() + length
        kind = "function" if is_function else "attributes" if rest.startswith(b"attributes #") else "variable"
        yield end, kind, _name(symbol).strip(b'"')
    metadata = notation.metadata.search(text, end)
    yield metadata.start() if metadata else len(text), "trailer", b""
    yield len(text), "metadata", b""
