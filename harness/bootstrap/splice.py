"""Takes the assembly or LLVM IR of two stages apart by symbol, and joins symbols from both in one listing.

Each stage's labels and constants stay its own, so the two need not number or lay them out alike.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from phasediff.compare.diff.relabel import Relabelling
from phasediff.compare.dumps.listing import DATA, LLVM, Notation, Part, split_listing

Key = tuple[str, str, int]  # a declaration's kind and name, and how many before it have both

_NAME = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"|[!#]\d++|[\w.][\w.$]*+')
_LLVM_NAME = re.compile(rb'"[^"\n]*+"|[!#@][\w.$-]++')
_LABEL = re.compile(
    rb"^([\w.$]+):.*\n((?:[ \t]+\.(?:%b)\b.*\n)*+)|^[ \t]*\.(?:l?comm|set)\s+(\.L[\w.$]+)" % DATA, re.M
)
_LLVM_DEFINITION = re.compile(rb"^(@[\w.$-]+) = (.*\n)|^(?:attributes )?([!#]\d+) = ", re.M)
_COMMON = re.compile(rb"^[ \t]*\.(?:l?comm|local)\s+([\w.$]+).*\n", re.M)
_LLVM_ONCE = re.compile(rb"^(?:source_filename|target|!llvm\.module\.flags) .*\n", re.M)


class Listing:
    def __init__(self, code: bytes, notation: Notation) -> None:
        self._notation = notation
        self._code = code.replace(b"\r\n", b"\n").rstrip() + b"\n"
        self._names = _LLVM_NAME if notation is LLVM else _NAME
        self._parts = split_listing(self._code, notation)
        self.symbols = {_key(part): part for part in self._parts if self._is_symbol(part)}
        shared = {self._spelt(part) for part in self.symbols.values()}
        defined = (_LLVM_DEFINITION if notation is LLVM else _LABEL).findall(self._code)
        # What the compiler made up, each with its data if it is a constant.
        self._private = {label or other: data for label, data, other in defined if label not in shared}

    def declarations(self, like: Listing | None = None) -> dict[Key, bytes]:
        """Each symbol with the constants that it uses, numbered as they are in `like`."""
        found = {}
        for key, part in self.symbols.items():
            whole = self._with_constants(part)
            if like and key in like.symbols:
                other = like._with_constants(like.symbols[key])
                whole = whole._replace(text=Relabelling([other], [whole], self._notation).text(0))
            found[key] = b"\n".join(self._notation.comment.sub(b"", whole.text).strip().splitlines())
        return found

    def spliced(self, other: Listing, from_other: Collection[Key]) -> bytes:
        """This listing with those symbols from the other, and with the ones that only the other has."""
        replaced = {key for key in from_other if key in other.symbols}
        ours = b"".join(self._without(replaced, b".unused"))
        theirs = b"".join(other._without(self.symbols.keys() - replaced, b".unused1"))
        theirs = other._names.sub(lambda name: other._set_apart(name[0]), theirs)
        if self._notation is not LLVM:
            common = set(_COMMON.findall(ours))
            return (
                ours + b"\t.text\n" + _COMMON.sub(lambda line: b"" if line[1] in common else line[0], theirs)
            )
        known = set(ours.splitlines())
        types = b"".join(
            line for line in theirs.splitlines(True) if line[:1] in b"%$" and line[:-1] not in known
        )
        header = self._parts[0].text if self._parts[0].kind == "header" else b""
        rest = re.sub(rb"(?m)^[%$].*\n", b"", _LLVM_ONCE.sub(b"", theirs))
        return header + types + ours[len(header) :] + rest

    def _without(self, unwanted: Collection[Key], suffix: bytes) -> Iterator[bytes]:
        """In assembly, others rely on a symbol's labels and sections, so it stays under another name."""
        for part in self._parts:
            if _key(part) not in unwanted:
                yield part.text
            elif self._notation is not LLVM:
                own = rb"(?<![\w.])%b(?![\w.$])" % re.escape(self._spelt(part))
                yield re.sub(
                    rb'("(?:[^"\\\n]|\\.)*")|' + own, lambda name: name[1] or name[0] + suffix, part.text
                )

    def _set_apart(self, name: bytes) -> bytes:
        if name not in self._private:
            return name
        if name[:1] in b"!#":
            return b"%b%d" % (name[:1], int(name[1:]) + 100_000_000)
        return b"@other." + name[1:] if self._notation is LLVM else name + b".other"

    def _with_constants(self, part: Part) -> Part:
        start = self._notation.symbol.search(part.text)
        text = part.text[start.start() if start else 0 :]
        used = dict.fromkeys(self._names.findall(text))
        constants = (b"%b:\n%b" % (name, data) for name in used if (data := self._private.get(name)))
        return part._replace(text=text + b"".join(each for each in constants if each not in text))

    def _is_symbol(self, part: Part) -> bool:
        is_constant = part.kind == "variable" and self._notation.made_up.fullmatch(self._spelt(part))
        return bool(part.name) and not is_constant

    def _spelt(self, part: Part) -> bytes:
        return (b"@" if self._notation is LLVM else b"") + part.name.encode()


def _key(part: Part) -> Key:
    return part.kind, part.name, 0
