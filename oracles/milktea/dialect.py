"""What is particular to mtc's dumps."""

from __future__ import annotations

import re
from collections import Counter
from types import MappingProxyType

from phasediff.config.dialect import Dialect

_BACKSLASH_QUOTE = b'\\"'
# What can follow a string: the other strings, each set off from its neighbours.
_REST_OF_DUMP = re.compile(rb'(?![^\s)])(?:[^"]*+(?<=[\s(])"[^"]*+"(?![^\s)]))*+[^"]*+')
_PROPERLY_ESCAPED = re.compile(rb'(?:[^\\]++|\\[\\"ntr0]|\\x[0-9a-fA-F]{2})*+')
_ESCAPE_THAT_MTC_LACKS = re.compile(rb"\\(?:(\\)|0|x(..))")
_BACKSLASHES = re.compile(rb"\\+[^\\]?|[\0-\x08]")
# Helpers that mtc writes once for each type or each use go on with a name from the program.
_HELPER_FAMILY = re.compile(
    r"mt_((checked|nullable)_(span_)?index|(spawn|pfor|detach)_(work|cap)|variant_eq|str_lit|str_buffer(?=_\d)"
    r"|span|array|task|proc|tuple|opt|fn|vtable|dyn|event|soa|simd|reinterpret)_"
)


class MilkTeaDialect(Dialect):
    name_fields = ("linkage_name", "name")
    positions = MappingProxyType(
        {
            **Dialect.positions,
            **dict.fromkeys(("else_line", "binding_line"), Dialect.positions["line"]),
            **dict.fromkeys(("else_column", "binding_column"), Dialect.positions["column"]),
        }
    )
    derived_fields = frozenset({"lexeme", "literal", "value", "linkage_name", "length"})
    operators = re.compile(r"^(Binary|Unary|PrefixCast|Cast|RangeExpr|IfExpr|Conditional|AwaitExpr)")
    all_is_well = re.compile(r"checked .* as ")
    titled_namespaces = (b"Types::",)
    temporaries = re.compile(rb"\bmt_(?:str_lit_|spawn_cap_|pfor_cap_)?\d+\b|" + Dialect.temporaries.pattern)

    def mask_escapes(self, dump: bytes) -> bytes:
        """mtc escapes quotes but not backslashes, so `\\"` may be inside a string or may end one.

        Either way a string is open just before it. So the number of bare quotes up to the next one
        decides: an odd number means that this one closed its string. The same count reads a dump
        that doubles its backslashes.
        """
        pieces = dump.split(_BACKSLASH_QUOTE)
        masked = [pieces[0]]
        for piece in pieces[1:-1]:
            masked += (b'_"' if piece.count(b'"') % 2 else b"__", piece)
        if len(pieces) > 1:
            masked += (b'_"' if _REST_OF_DUMP.fullmatch(pieces[-1]) else b"__", pieces[-1])
        return b"".join(masked).replace(b"\\", b"_")

    def respell(self, dump: bytes, other: bytes) -> bytes:
        """Only this direction is possible: mtc prints a newline and a backslash before `n` alike."""
        if not _ESCAPE_THAT_MTC_LACKS.search(dump) or not _PROPERLY_ESCAPED.fullmatch(dump):
            return dump
        respelt = _ESCAPE_THAT_MTC_LACKS.sub(_as_mtc_prints, dump)
        # One rule must explain the whole dump. A compiler that doubles only some backslashes has a bug.
        wanted = _backslashes(other)
        return respelt if _distance(respelt, wanted) < _distance(dump, wanted) else dump

    def c_helper(self, name: str) -> str | None:
        if not name.startswith("mt_"):
            return None
        family = _HELPER_FAMILY.match(name)
        return f"{family[0]}*" if family else re.sub(r"\d+", "N", name)


def _as_mtc_prints(escape: re.Match[bytes]) -> bytes:
    if escape[1]:
        return escape[1]
    byte = bytes([int(escape[2] or b"0", 16)])
    return {b'"': b'\\"', b"\n": b"\\n", b"\t": b"\\t", b"\r": b"\\r"}.get(byte, byte)


def _backslashes(dump: bytes) -> Counter[bytes]:
    return Counter(found[0] for found in _BACKSLASHES.finditer(dump))


def _distance(dump: bytes, wanted: Counter[bytes]) -> int:
    found = _backslashes(dump)
    return (found - wanted).total() + (wanted - found).total()


DIALECT = MilkTeaDialect()
