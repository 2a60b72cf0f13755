"""The kinds of value that a key can have. msgspec checks them, and writes their JSON Schema.

A key is declared once, on the dataclass field that holds its value:

    reruns: Annotated[int, count()("How often a side is run again after a divergence")] = 1

A new table is a dataclass of such fields, and one field of Config: `Annotated[Grow, subtable(Grow)("...")]`.
"""

# Not Pydantic: importing it and defining one model takes 58 ms of each start-up, against 6 ms.

import math
import re
import shlex
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, fields
from typing import Annotated, Any, NamedTuple

import msgspec

from phasediff.errors import unknown

Words = tuple[str, ...]
Keys = Mapping[str, "Key"]

# "${name}" belongs to a shell that the user's command starts.
PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)\}")
LONGEST_TIMEOUT = 7 * 24 * 3600


class Key(NamedTuple):
    written: Any  # the type of the value in the file
    complaint: Callable[[Any, str], str]  # about a value of another type, given the key's full name
    parse: Callable[[Any], Any] = lambda value: value  # may raise ValueError, with a complaint
    inside: Keys | None = None  # the keys of a table
    description: str = ""
    default: Any = MISSING
    name: str = ""  # in the file, where that is not the field's name
    field: str = ""

    def __call__(self, description: str, **details: Any) -> "Key":
        return self._replace(description=description, **details)

    def then(self, step: Callable[[Any], Any]) -> "Key":
        """The same kind of value, with a further check or conversion."""
        return self._replace(parse=lambda value: step(self.parse(value)))

    def check(self, value: Any, name: str) -> None:
        try:
            msgspec.convert(value, self.written)
        except msgspec.ValidationError:
            raise ValueError(self.complaint(value, name)) from None
        if "\0" in "".join(map(str, value if isinstance(value, list) else [value])):
            raise ValueError("must not hold a NUL character")


def keys_of(holder: Any, without: str = "") -> dict[str, Key]:
    """The keys that a dataclass declares."""
    return {
        key.name or each.name: key._replace(
            field=each.name, default=each.default if key.default is MISSING else key.default
        )
        for each in fields(holder)
        for key in getattr(each.type, "__metadata__", ())
        if each.name != without
    }


def _plain(written: type, wanted: str) -> Key:
    return Key(written, lambda value, _: f"must be {wanted}, not {value!r}")


def count(least: int = 0) -> Key:
    def complaint(value: Any, _: str) -> str:
        return f"must be {f'at least {least}' if type(value) is int else 'a whole number'}, not {value!r}"

    return Key(Annotated[int, msgspec.Meta(ge=least)], complaint)


def number(least: float = 0, most: float = math.inf) -> Key:
    bounds = f"at least {least:g}" if most == math.inf else f"between {least:g} and {most:g}"
    return Key(
        Annotated[float, msgspec.Meta(ge=least, le=min(most, sys.float_info.max))],
        lambda value, _: f"must be {bounds if type(value) in (int, float) else 'a number'}, not {value!r}",
    )


def choice(choices: Collection[str]) -> Key:
    written = Annotated[str, msgspec.Meta(extra_json_schema={"enum": list(choices)})]
    return TEXT._replace(written=written).then(lambda value: among("value", [value], choices)[0])


def template(placeholders: Collection[str]) -> Key:
    """A command that may use only these placeholders."""

    def known(words: Words) -> Words:
        among("placeholder", PLACEHOLDER.findall(" ".join(words)), placeholders)
        return words

    return WORDS.then(known)


def among(what: str, names: Collection[str], valid: Collection[str]) -> Words:
    for name in names:
        if name not in valid:
            raise ValueError(unknown(what, name, valid))
    return tuple(names)


def subtable(holder: type) -> Key:
    """A table with the keys that this dataclass declares. Its value is an instance."""
    keys = keys_of(holder)
    return TABLE._replace(inside=keys).then(lambda table: holder(**table.read(keys)))


def table_of(kind: Key) -> Key:
    """A table whose keys are the user's own, and whose values are of this kind."""
    return TABLE.then(lambda table: {name: table.get(kind, name) for name in table.data})


def _not_texts(value: Any, _: str) -> str:
    if not isinstance(value, list):
        return f"must be a list of strings, not {value!r}"
    return f"must be a list of strings, but holds {next(v for v in value if not isinstance(v, str))!r}"


def _not_tables(value: Any, name: str) -> str:
    how = "" if isinstance(value, list) else f", written [[{name}]], not {value!r}"
    return f"must be a list of tables{how}"


def _split(command: str | list[str]) -> Words:
    try:
        return tuple(shlex.split(command) if isinstance(command, str) else command)
    except ValueError as error:
        raise ValueError(f"cannot be split into words: {error}") from None


def _compilable(patterns: Words) -> Words:
    for pattern in patterns:
        try:
            re.compile(pattern.encode())
        except re.error as error:
            raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    return patterns


TEXT = _plain(str, "a string")
FLAG = _plain(bool, "true or false")
SECONDS = number(0.001)
TIMEOUT = number(0.001, LONGEST_TIMEOUT)
# One string stands for a list of one.
TEXTS = Key(str | list[str], _not_texts, lambda value: (value,) if isinstance(value, str) else tuple(value))
PATTERNS = TEXTS.then(_compilable)
# A command: a string split as a shell splits words, or a list of the words.
WORDS = TEXTS._replace(parse=_split)
# Their values reach `parse` as a Table and a list of them.
TABLE = _plain(dict, "a table")
TABLES = Key(list[dict[str, Any]], _not_tables)
# A table of tables, under names of the user's choice.
NAMED_TABLES = _plain(dict[str, Any], "a table")
