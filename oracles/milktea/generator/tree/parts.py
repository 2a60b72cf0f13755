"""What types, nodes and their small pieces share: immutable fields that can be walked and rewritten."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, TypeVar, dataclass_transform

# Until the printer spells it, a name is this sign, a letter for its kind, and a serial number.
NAME = re.compile(r"§[A-Za-z]\d+")

Value = Any
Kind = TypeVar("Kind")
AnyPart = TypeVar("AnyPart", bound="Part")


class Undefined(Exception):
    """A node is ill-typed, or the language does not say what running it gives."""


def require(condition: object) -> None:
    if not condition:
        raise Undefined


def expect(value: object, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise Undefined
    return value


@dataclass_transform(eq_default=False)
class Part:
    """Every subclass is a dataclass whose instances are never changed, so trees may share them."""

    feature: ClassVar[str] = ""
    field_names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.field_names = tuple(field.name for field in fields(dataclass(eq=False)(cls)))  # type: ignore[arg-type]

    def marks(self) -> Iterable[str]:
        """The features this part needs besides its class's own, leaving its children aside."""
        return ()

    @cached_property
    def children(self) -> list[Part]:
        found: list[Part] = []
        for name in self.field_names:
            value = getattr(self, name)
            if isinstance(value, Part):
                found.append(value)
            elif type(value) is tuple:
                found += [item for item in value if isinstance(item, Part)]
        return found

    def but(self: AnyPart, **changes: object) -> AnyPart:
        return type(self)(**{name: getattr(self, name) for name in self.field_names} | changes)


Change = Callable[[Any, Any], "Part | tuple[Part, ...]"]


def rewrite(root: AnyPart, change: Change, skip: type | tuple[type, ...] = ()) -> AnyPart:
    """Rebuild a tree from its leaves up.

    `change` gets each part as it was and with its children rewritten. In a sequence, a tuple that it
    returns is spliced in. Instances of `skip` are left alone.
    """
    done: dict[int, Any] = {}

    def visit(value: Any) -> Any:
        if type(value) is tuple:
            items = tuple(_spliced(visit(item) for item in value))
            same = len(items) == len(value) and all(new is old for new, old in zip(items, value, strict=True))
            return value if same else items
        if not isinstance(value, Part) or isinstance(value, skip):
            return value
        if id(value) not in done:
            changes = {}
            for name in value.field_names:
                old = getattr(value, name)
                if (new := visit(old)) is not old:
                    changes[name] = new
            done[id(value)] = change(value, value.but(**changes) if changes else value)
        return done[id(value)]

    rewritten: AnyPart = visit(root)
    return rewritten


def _spliced(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if type(item) is tuple:
            yield from item
        else:
            yield item


def indented(lines: Iterable[str]) -> list[str]:
    return ["    " + line for line in lines]


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
