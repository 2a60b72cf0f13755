"""What a language's dumps mean beyond their syntax. The defaults suit most compilers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from types import MappingProxyType

_ESCAPE = re.compile(rb"\\.?", re.DOTALL)

# What titles call each kind of position.
LINES, COLUMNS, OFFSETS = "line numbers", "columns", "offsets"
UNITS = ("bytes", "utf-16", "characters")


class Dialect:
    """Subclass it, and return an instance from `Language.dialect`."""

    # The first of these that a JSON object has is its kind.
    kind_fields: tuple[str, ...] = ("type", "kind", "node", "_type", "nodeType", "tag")
    name_fields: tuple[str, ...] = ("name", "id")
    line_fields: tuple[str, ...] = ("line", "lineno")
    first_line = 1
    # Each holds an offset from the start of the source, or a pair of them.
    offset_fields: tuple[str, ...] = ("offset", "start_offset", "start", "pos", "range", "span")
    offset_unit: str | None = None  # one of UNITS; by default the one that fits where the tree ends
    # Each holds a position as a record, as `[line, column]` or as a word such as `3:14`.
    place_fields: tuple[str, ...] = (
        *("loc", "location", "position", "span", "range"),
        *("expansionLoc", "start", "begin", "pos"),
    )
    # Finds the groups `line` or `offset`, and `file`, among a node's atoms.
    position_pattern: re.Pattern[bytes] | None = None
    file_fields: tuple[str, ...] = ("path", "file")
    # Whether an array that starts with a word is a node of that kind. By default the dump shows it.
    tagged: bool | None = None
    # For each kind, or glob of kinds, the names of its first items.
    fields: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    # Fields that hold a place in the source, each with what a title calls it.
    positions: Mapping[str, str] = MappingProxyType(
        {
            f"{prefix}{name}": title
            for title, names in {
                LINES: ("line", "lineno"),
                COLUMNS: ("column", "col", "col_offset"),
                OFFSETS: ("offset", "pos"),
            }.items()
            for name in names
            for prefix in ("", "start_", "end_")
        }
        | {"start": OFFSETS, "end": OFFSETS}
    )
    # Kinds that are tokens of the source, each with the field that holds the token's type.
    tokens: Mapping[str, str] = MappingProxyType({"token": "type", "Token": "type"})
    # A change to one of these fields shares the title of an earlier change to the same node.
    derived_fields: frozenset[str] = frozenset()
    # Kinds that a path calls by name even inside another named node.
    declarations = re.compile(r"(?<!Local)(Def|Decl|Declaration|Definition|Function|Method|Param|Field)$")
    # Kinds among which precedence decides the nesting.
    operators = re.compile(r"(?i)binary|unary|binop|boolop|cast|^[-+*/%<>=!&|^~]+$")
    # Fields of an operator whose nodes are not operands.
    operator_details: tuple[str, ...] = ("type", "target_type", "op", "operator", "loc", "span")
    # Titles drop a kind's namespace, but for these.
    titled_namespaces: tuple[bytes, ...] = ()
    # A name that the compiler made up. Its digits may differ between two correct compilers.
    temporaries = re.compile(
        rb"(?<![\w%$])(?:(?:[_%$]|\w{0,40}?(?:tmp|temp|label))[A-Za-z_.]*+\d\w*|(?:t|v|r|L|bb)[_.]?\d+\b)"
    )
    # The line by which the compiler says that it has no diagnostic to give.
    all_is_well = re.compile(r"(?!)")

    def fields_of(self, kind: str) -> tuple[str, ...]:
        globbed = (names for glob, names in self.fields.items() if fnmatchcase(kind, glob))
        return self.fields[kind] if kind in self.fields else next(globbed, ())

    def mask_escapes(self, dump: bytes) -> bytes:
        """The dump at the same length, with no backslash, and with no quote but those around strings."""
        return _ESCAPE.sub(lambda escape: b"_" * len(escape[0]), dump)

    def respell(self, dump: bytes, other: bytes) -> bytes:
        """The dump with its strings escaped as the other's are, if the two follow different rules."""
        return dump

    def is_temporary(self, name: str | None) -> bool:
        return bool(name and self.temporaries.fullmatch(name.encode(errors="replace")))

    def c_helper(self, name: str) -> str | None:
        """What titles call this C declaration, if it is the compiler's own and not the program's."""
        return None
