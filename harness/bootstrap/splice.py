"""Takes the assembly or LLVM IR of two stages apart by symbol, and joins symbols from both in one listing.

Each stage's labels and constants stay its own, so the two need not number or lay them out alike.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

from phasediff.compare.diff.relabel import Relabelling
from phasediff.compare.dumps.listing import DATA, LLVM, Notation, Part, split_listing

Key = tuple[str, str, int]  # a declaration's kind and name, and how many before it have both

_NAME = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"|[\w.][\w.$]*+')
_LLVM_NAME = re.compile(rb'"[^"\n]*+"|[!#@][\w.$-]++')
_LABEL = re.compile(
    rb"^([\w.$]+):.*\n((?:[ \t]+\.(?:%b)\b.*\n)*+)|^[ \t]*\.(?:l?comm|set)\s+([\w.$]+)" % DATA, re.M
)
_FILE = re.compile(rb"^[ \t]*\.file\s.*\n", re.M)
_LLVM_DEFINITION = re.compile(rb"^(@[\w.$-]+) = (.*\n)|^(?:attributes )?([!#]\d+) = ", re.M)
_LLVM_HEADING = re.compile(rb"^(?:source_filename|target) .*\n", re.M)
_LLVM_TYPE = re.compile(rb'^(?:%\S+ = type|%".*" = type|\$\S+ = comdat) .*\n', re.M)
_LLVM_FLAGS = re.compile(rb"^!llvm\.module\.flags .*\n", re.M)


class Listing:
    def __init__(self, code: bytes, notation: Notation) -> None:
        self._notation = notation
        self._code = code.replace(b"\r\n", b"\n").rstrip() + b"\n"
        self._names = _LLVM_NAME if notation is LLVM else _NAME
        self._parts = split_listing(self._code, notation)
        self.symbols = {
            _key(part): part for part in self._parts if part.name and not notation.is_constant(part)
        }
        shared = {self._notation.spelt(part) for part in self.symbols.values()}
        defined = (_LLVM_DEFINITION if notation is LLVM else _LABEL).findall(self._code)
        # What the compiler made up, each with its data if it is a constant.
        self._private = {
            label or other: data for label, data, other in defined if (label or other) not in shared
        }

    def declarations(self, like: Listing | None = None) -> dict[Key, bytes]:
        """Each symbol with the constants that it uses, numbered as they are in `like`."""
        found = {}
        for key, part in self.symbols.items():
            whole = self._with_constants(part)
            if like and key in like.symbols:
                other = like._with_constants(like.symbols[key])
                whole = whole._replace(text=Relabelling([other], [whole], self._notation).text(0))
            found[key] = re.sub(rb"(?<!\s)\s*\n", b"\n", self._notation.comment.sub(b"", whole.text)).strip()
        return found

    def spliced(self, other: Listing, from_other: Collection[Key]) -> bytes:
        """This listing with those symbols from the other, and with the ones that only the other has."""
        replaced = {key for key in from_other if key in other.symbols}
        ours = b"".join(self._without(replaced, b".unused"))
        theirs = b"".join(other._without(self.symbols.keys() - replaced, b".unused1"))
        theirs = _renamed(theirs, other._names, {name: _set_apart(name) for name in other._private})
        if self._notation is not LLVM:
            files = set(_FILE.findall(ours))
            return ours + b"\t.text\n" + _FILE.sub(lambda line: b"" if line[0] in files else line[0], theirs)
        # A type must be defined once, and before its use.
        types = dict.fromkeys(_LLVM_HEADING.findall(ours) + _LLVM_TYPE.findall(ours + theirs))
        rest = _LLVM_HEADING.sub(b"", ours + _LLVM_FLAGS.sub(b"", theirs))
        return b"".join(types) + _LLVM_TYPE.sub(b"", rest)

    def _without(self, unwanted: Collection[Key], suffix: bytes) -> Iterator[bytes]:
        """In assembly, others rely on a symbol's labels and sections, so it stays under another name."""
        for part in self._parts:
            if _key(part) not in unwanted:
                yield part.text
            elif self._notation is not LLVM:
                name = self._notation.spelt(part)
                yield _renamed(part.text, _NAME, {name: name + suffix})

    def _with_constants(self, part: Part) -> Part:
        start = self._notation.symbol.search(part.text)
        text = part.text[start.start() if start else 0 :]
        used = dict.fromkeys(self._names.findall(text))
        constants = (b"%b:\n%b" % (name, data) for name in used if (data := self._private.get(name)))
        return part._replace(text=text + b"".join(each for each in constants if each not in text))


def _renamed(text: bytes, names: re.Pattern[bytes], new: Mapping[bytes, bytes]) -> bytes:
    return names.sub(lambda name: new.get(name[0], name[0]), text)


def _set_apart(name: bytes) -> bytes:
    if name[:1] in b"!#":
        return b"%b%d" % (name[:1], int(name[1:]) + 100_000_000)
    return b"@other." + name[1:] if name.startswith(b"@") else name + b".other"


def _key(part: Part) -> Key:
    return part.kind, part.name, 0
