"""Objects that are used only through their methods: atomics, text buffers and the library's collections."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.machine import Machine
from phasediff_oracles.milktea.generator.tree.nodes import Expr, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.parts import Value, listed, require
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, PTR_UINT, STR, VOID, Type

_ITEM = types.Parameter("§T0")
_FOUND = types.option(_ITEM)
_BUFFER_BYTES = 200


class Method(NamedTuple):
    takes: tuple[Type, ...]
    gives: Type
    # (contents, *arguments) -> the new contents if it gives nothing, or else those and the result
    model: Callable[..., Value]


class Kind(NamedTuple):
    feature: str
    # A type, or for those of a module of the library, one that has `create` and `release`.
    spelling: str
    module: str
    empty: Value
    methods: Mapping[str, Method]


def _at(items: Value, key: int) -> Value:
    present = key in (items if isinstance(items, dict) else range(len(items)))
    return ("some", {"value": items[key]}) if present else ("none", {})


def _taken(items: tuple[Value, ...], at: int) -> Value:
    return tuple(item for position, item in enumerate(items) if position != at), _at(items, at)


def _inserted(items: tuple[Value, ...], at: int, item: Value) -> Value:
    return ((*items[:at], item, *items[at:]), True) if at <= len(items) else (items, False)


def _removed(items: dict[int, Value], key: int) -> Value:
    return {other: item for other, item in items.items() if other != key}, _at(items, key)


def _text(text: bytes) -> bytes:
    require(len(text) < _BUFFER_BYTES and b"\0" not in text)
    return text


_PUSH = Method((_ITEM,), VOID, lambda items, item: (*items, item))
_POP_BACK = Method((), _FOUND, lambda items: _taken(items, len(items) - 1))
_POP_FRONT = Method((), _FOUND, lambda items: _taken(items, 0))
_SIZED = {
    "len": Method((), PTR_UINT, lambda items: (items, len(items))),
    "clear": Method((), VOID, lambda items: type(items)()),
}
_INDEXED = _SIZED | {
    "at": Method((PTR_UINT,), _FOUND, lambda items, at: (items, _at(items, at))),
    "insert": Method((PTR_UINT, _ITEM), BOOL, _inserted),
    "remove": Method((PTR_UINT,), _FOUND, _taken),
}
_DEQUE = _INDEXED | {
    "push_back": _PUSH,
    "push_front": Method((_ITEM,), VOID, lambda items, item: (item, *items)),
    "pop_back": _POP_BACK,
    "pop_front": _POP_FRONT,
}
_MAP = _SIZED | {
    "set": Method((INT, _ITEM), _FOUND, lambda items, key, item: (items | {key: item}, _at(items, key))),
    "at": Method((INT,), _FOUND, lambda items, key: (items, _at(items, key))),
    "contains": Method((INT,), BOOL, lambda items, key: (items, key in items)),
    "remove": Method((INT,), _FOUND, _removed),
}
_ASSIGN = Method((STR,), VOID, lambda _, text: _text(text))
_APPEND = Method((STR,), VOID, lambda old, text: _text(old + text))
_TEXT = _SIZED | {"assign": _ASSIGN, "append": _APPEND, "assign_format": _ASSIGN, "append_format": _APPEND}
# The manual does not say whether `add` and `sub` give the old value or the new, so their result is dropped.
_ATOMIC = {
    "load": Method((), _ITEM, lambda held: (held, held)),
    "store": Method((_ITEM,), VOID, lambda _, value: value),
    "exchange": Method((_ITEM,), _ITEM, lambda held, value: (value, held)),
    "add": Method((_ITEM,), VOID, lambda held, value: held + value),
    "sub": Method((_ITEM,), VOID, lambda held, value: held - value),
}
KINDS = {
    "atomic": Kind("atomics", "atomic[{}]", "", 0, _ATOMIC),
    "buffer": Kind("string-buffers", f"str_buffer[{_BUFFER_BYTES}]", "", b"", _TEXT),
    "string": Kind("library", "string.String", "std.string", b"", _TEXT),
    "vec": Kind("library", "vec.Vec[{}]", "std.vec", (), _INDEXED | {"push": _PUSH, "pop": _POP_BACK}),
    "deque": Kind("library", "deque.Deque[{}]", "std.deque", (), _DEQUE),
    "map": Kind("library", "map.Map[int, {}]", "std.map", {}, _MAP),
}


class Container(Variable):
    """To all other code it is a handle, which cannot be copied or captured."""

    kind: str = ""
    item: Type = INT

    def marks(self) -> Iterable[str]:
        return (KINDS[self.kind].feature,)

    def signature(self, method: str) -> list[Type]:
        """The method's result, then its parameters."""
        found = KINDS[self.kind].methods[method]
        return [types.substitute(each, {_ITEM: self.item}) for each in (found.gives, *found.takes)]


class Open(Stmt):
    folds = False
    container: Container

    @property
    def declares(self) -> list[Variable]:
        return [self.container]

    @property
    def imports(self) -> Iterable[str]:
        module = KINDS[self.container.kind].module
        # Formatting into a String calls std.fmt, which mtc leaves to the program to import.
        return filter(None, [module, "std.fmt" * (module == "std.string")])

    def check(self, scope: Scope) -> None:
        require(self.container.kind != "atomic" or isinstance(self.container.item, types.Integer))

    def run(self, machine: Machine) -> None:
        machine.declare(self.container.name, KINDS[self.container.kind].empty)

    def render(self) -> list[str]:
        name, kind = self.container.name, KINDS[self.container.kind]
        spelled = kind.spelling.format(self.container.item)
        if kind.module:
            return [f"var {name} = {spelled}.create()", f"defer: {name}.release()"]
        return [f"var {name} = zero[{spelled}]"]


class _Use(Expr):
    container: Container

    def require_visible(self, scope: Scope) -> None:
        found = scope.variables.get(self.container.name)
        require(isinstance(found, Container) and found.item == self.container.item)


class Operation(_Use):
    has_effects = True
    method: str
    arguments: tuple[Expr, ...]

    def check(self, scope: Scope) -> None:
        self.require_visible(scope)
        result, *taken = self.container.signature(self.method)
        require(self.type == result and len(taken) == len(self.arguments))
        for argument, expected in zip(self.arguments, taken, strict=True):
            require(scope.operand(argument) == expected)

    def run(self, machine: Machine) -> Value:
        place = machine.locals[self.container.name]
        held, arguments = machine.in_any_order(
            [lambda: machine.load(place), lambda: machine.operands(self.arguments)]
        )
        outcome = KINDS[self.container.kind].methods[self.method].model(held, *arguments)
        held, result = (outcome, None) if self.type == VOID else outcome
        if self.container.kind == "atomic":
            require(isinstance(self.container.item, types.Integer) and held in self.container.item.values)
        machine.store(place, held)
        return result

    def __str__(self) -> str:
        return f"{self.container.name}.{self.method}({listed(self.arguments)})"


class ShowText(_Use):
    """Prints a buffer's text at once, since a view of it would not outlast the next change."""

    has_effects = True

    def check(self, scope: Scope) -> None:
        self.require_visible(scope)
        require(self.type == VOID)

    def run(self, machine: Machine) -> Value:
        machine.print(machine.load(machine.locals[self.container.name]) + b"\n")

    def __str__(self) -> str:
        name = self.container.name
        return f'printf(c"%.*s\\n", int<-{name}.len(), {name}.as_str().data)'
