"""The [dialect] table: what a subclass of Dialect says in Python."""

import copy
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from phasediff.config.dialect import COLUMNS, LINES, OFFSETS, UNITS, Dialect
from phasediff.config.keys import FLAG, PATTERNS, TEXT, TEXTS, Words, choice, count, keys_of, table_of
from phasediff.config.language import Language


def _with_a_place(pattern: re.Pattern[bytes]) -> re.Pattern[bytes]:
    if not {"line", "offset"} & pattern.groupindex.keys():
        raise ValueError("needs a group (?P<line>...) or (?P<offset>...)")
    return pattern


def _without_groups(pattern: re.Pattern[bytes]) -> re.Pattern[bytes]:
    if pattern.groups:
        raise ValueError("must match the whole name; write a group as (?:...)")
    return pattern


_BYTES = TEXT.then(lambda text: re.compile(PATTERNS.parse(text)[0].encode()))
_KINDS = TEXT.then(lambda text: re.compile(PATTERNS.parse(text)[0]))
_POSITION = _BYTES.then(_with_a_place)("Finds the groups `line` or `offset`, and `file`, in a node's atoms")
_TEMPORARIES = _BYTES.then(_without_groups)("A pattern for the names that a compiler makes up")
_FIELDS = table_of(TEXTS)("For each kind, or glob of kinds, the names of its first items")
_TOKENS = table_of(TEXT)("Kinds that are tokens, each with the field that holds the token's type")


@dataclass(frozen=True)
class DialectTable:
    """Lists of fields come before the defaults. Any other key replaces its default."""

    kind_fields: Annotated[Words, TEXTS("The fields that hold a JSON object's kind")] = ()
    name_fields: Annotated[Words, TEXTS("The fields that hold a node's name")] = ()
    line_fields: Annotated[Words, TEXTS("The fields that hold a node's line")] = ()
    column_fields: Annotated[Words, TEXTS("The fields that hold a column")] = ()
    offset_fields: Annotated[Words, TEXTS("The fields that hold an offset, or a pair of offsets")] = ()
    place_fields: Annotated[Words, TEXTS("The fields that hold [line, column], 3:14 or a record")] = ()
    file_fields: Annotated[Words, TEXTS("The fields that hold the source's path")] = ()
    first_line: Annotated[int | None, count()("The number of a file's first line", default=1)] = None
    offset_unit: Annotated[str | None, choice(UNITS)("What offsets count")] = None
    position_pattern: Annotated[re.Pattern[bytes] | None, _POSITION] = None
    tagged: Annotated[bool | None, FLAG("Whether a JSON array that starts with a word is a node")] = None
    fields: Annotated[Mapping[str, Words] | None, _FIELDS] = None
    tokens: Annotated[Mapping[str, str] | None, _TOKENS] = None
    derived_fields: Annotated[Words, TEXTS("Fields whose change follows from another in their node")] = ()
    declarations: Annotated[re.Pattern[str] | None, _KINDS("A pattern for kinds that paths name")] = None
    operators: Annotated[re.Pattern[str] | None, _KINDS("A pattern for kinds that precedence nests")] = None
    temporaries: Annotated[re.Pattern[bytes] | None, _TEMPORARIES] = None

    def names(self) -> dict[str, Words]:
        """The fields and kinds that dumps are said to hold, by key."""
        given: dict[str, Any] = vars(self)
        return {key: tuple(value) for key, value in given.items() if isinstance(value, tuple | dict)}

    @classmethod
    def of(cls, written: Mapping[str, Any]) -> "DialectTable":
        """From values that are known to be valid."""
        keys = keys_of(cls)
        return cls(**{name: keys[name].parse(value) for name, value in written.items()})

    def over(self, base: Dialect) -> Dialect:
        dialect = copy.copy(base)
        for key, value in vars(self).items():
            if value is not None and hasattr(base, key):
                setattr(dialect, key, (*value, *getattr(base, key)) if isinstance(value, tuple) else value)
        dialect.derived_fields = frozenset(dialect.derived_fields)
        titled = {LINES: self.line_fields, COLUMNS: self.column_fields, OFFSETS: self.offset_fields}
        dialect.positions = {**base.positions, **{name: title for title in titled for name in titled[title]}}
        dialect.place_fields += self.offset_fields  # where a pair of offsets is looked for
        return dialect

    def applied_to(self, language: Language) -> Language:
        dialect, language = self.over(language.dialect()), copy.copy(language)
        vars(language)["dialect"] = partial(_itself, dialect)  # a lambda would not pickle
        return language


def _itself(dialect: Dialect) -> Dialect:
    return dialect
