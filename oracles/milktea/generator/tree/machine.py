"""The evaluator's state: memory, output, and the watch for anything the language leaves undefined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from phasediff_oracles.milktea.generator.tree.nodes import Block, Declaration, Expr, Node
from phasediff_oracles.milktea.generator.tree.parts import Undefined, Value, require
from phasediff_oracles.milktea.generator.tree.types import Type, substitute

MAX_STEPS = 3000
MAX_ITERATIONS = 40
MAX_CALL_DEPTH = 12


class TooLong(Exception):
    """The program runs more statements than a test should."""


class Leave(Exception):
    """Control is leaving a block early."""


class Break(Leave):
    pass


class Continue(Leave):
    pass


class Returned(Leave):
    def __init__(self, value: Value) -> None:
        self.value = value


@dataclass(eq=False, slots=True)
class Cell:
    value: Value
    alive: bool = True


class Place(NamedTuple):
    cell: Cell
    path: tuple[str | int, ...] = ()

    def inside(self, key: str | int) -> Place:
        return Place(self.cell, (*self.path, key))


class Overlay(dict[str, Value]):
    """The value of a union: writing one member forgets the others."""


class Machine:
    """Runs a checked program. A node with no defined result goes into `faults`, and the run goes on."""

    def __init__(
        self,
        declarations: Mapping[str, Declaration],
        allowed: frozenset[str],
        stand_in: Callable[[Expr], Expr],
        folding_hazards: Callable[[Node, Value], Iterable[str]],
    ) -> None:
        self.declarations = declarations
        self.allowed = allowed
        self.stand_in = stand_in
        self.folding_hazards = folding_hazards
        self.faults: list[Node] = []
        self.used: set[str] = set()
        self.first_values: dict[Expr, Value] = {}
        self.output = bytearray()
        self.globals: dict[str, Place] = {}
        self.locals: dict[str, Place] = {}
        self.bindings: Mapping[Type, Type] = {}
        self.compile_time = False
        self.text_built = 0
        self._stdout = Cell(None)
        self._reads: list[Cell] = []
        self._writes: list[Cell] = []
        self._cleanups: list[Cell | Callable[[], None]] = []
        self._steps = 0
        self._depth = 0

    def note(self, hazard: str) -> None:
        """Record a hazard that only the values reveal."""
        require(hazard in self.allowed)
        self.used.add(hazard)

    def _watch(self, node: Node, value: Value) -> None:
        if self.compile_time:
            for hazard in self.folding_hazards(node, value):
                self.note(hazard)

    def resolve(self, subject: Type) -> Type:
        return substitute(subject, self.bindings)

    def evaluate(self, expression: Expr) -> Value:
        try:
            value = expression.run(self)
            self._watch(expression, value)
        except Undefined:
            self.faults.append(expression)
            return self.stand_in(expression).run(self)
        self.first_values.setdefault(expression, value)
        return value

    @contextmanager
    def compiling(self) -> Iterator[None]:
        outer, self.compile_time = self.compile_time, True
        try:
            yield
        finally:
            self.compile_time = outer

    def fold(self, expression: Expr) -> Value:
        with self.compiling():
            return self.evaluate(expression)

    def operands(self, expressions: Iterable[Expr]) -> list[Value]:
        return self.in_any_order([partial(self.evaluate, expression) for expression in expressions])

    def in_any_order(self, steps: Sequence[Callable[[], Value]]) -> list[Value]:
        """Run steps whose order is the compiler's choice. None may touch what another writes."""
        marks = [(len(self._reads), len(self._writes))]
        values = []
        early_return = None
        for step in steps:
            try:
                values.append(step())
            except Returned as returned:
                require(early_return is None)
                early_return, leaving = returned, range(marks[-1][1], len(self._writes))
            marks.append((len(self._reads), len(self._writes)))
        if early_return:
            # A failing `?` may come before or after the other steps, so they must leave no trace.
            others = (self._writes[at] for at in range(marks[0][1], marks[-1][1]) if at not in leaving)
            require(not any(cell.alive for cell in others))
        if len(steps) > 1 and marks[-1][1] > marks[0][1]:
            written: set[Cell] = set()
            touched: set[Cell] = set()
            for (first_read, first_write), (last_read, last_write) in pairwise(marks):
                writes = set(self._writes[first_write:last_write])
                accesses = writes.union(self._reads[first_read:last_read])
                require(written.isdisjoint(accesses) and touched.isdisjoint(writes))
                written |= writes
                touched |= accesses
        if early_return:
            raise early_return
        return values

    def load(self, place: Place) -> Value:
        require(place.cell.alive)
        self._reads.append(place.cell)
        value = place.cell.value
        for key in place.path:
            require(key in value)
            value = value[key]
        return value

    def store(self, place: Place, value: Value) -> None:
        require(place.cell.alive)
        self._writes.append(place.cell)
        place.cell.value = _updated(place.cell.value, place.path, value)

    def print(self, text: bytes) -> None:
        self._writes.append(self._stdout)
        self.output += text

    def temporary(self, value: Value) -> Place:
        """Storage that lasts until the current block ends."""
        cell = Cell(value)
        self._cleanups.append(cell)
        return Place(cell)

    def declare(self, name: str, value: Value) -> None:
        self.locals[name] = self.temporary(value)

    def defer(self, block: Block) -> None:
        visible = dict(self.locals)

        def run_deferred() -> None:
            self.locals = visible
            self.block(block)

        self._cleanups.append(run_deferred)

    def block(self, block: Block, bound: Mapping[str, Value] | None = None) -> None:
        with self.scope(bound or {}):
            for statement in block.statements:
                self._steps += 1
                if self._steps > MAX_STEPS:
                    raise TooLong
                try:
                    self._watch(statement, None)
                    statement.run(self)
                except Undefined:
                    self.faults.append(statement)

    @contextmanager
    def scope(self, bound: Mapping[str, Value]) -> Iterator[None]:
        outer, height = self.locals, len(self._cleanups)
        self.locals = dict(outer)
        for name, value in bound.items():
            self.declare(name, value)
        try:
            yield
        finally:
            while len(self._cleanups) > height:
                cleanup = self._cleanups.pop()
                if isinstance(cleanup, Cell):
                    cleanup.alive = False
                else:
                    cleanup()
            self.locals = outer

    def loop(self, body: Block, rounds: Iterable[Mapping[str, Value]]) -> None:
        for count, bound in enumerate(rounds):
            require(count < MAX_ITERATIONS)
            try:
                self.block(body, bound)
            except Break:
                break
            except Continue:
                continue

    def call(
        self,
        body: Block,
        arguments: Mapping[str, Value],
        bindings: Mapping[Type, Type],
        shared: Mapping[str, Place] | None = None,
    ) -> Value:
        """Run a body in a new frame, which sees `shared` by reference."""
        require(self._depth < MAX_CALL_DEPTH)
        caller = self.locals, self.bindings
        self.locals, self.bindings = dict(shared or {}), bindings
        self._depth += 1
        try:
            self.block(body, arguments)
        except Returned as returned:
            return returned.value
        finally:
            self._depth -= 1
            self.locals, self.bindings = caller
        require(not body.exits)
        return None


def _updated(whole: Value, path: tuple[str | int, ...], value: Value) -> Value:
    if not path:
        return value
    key = path[0]
    if isinstance(whole, Overlay):
        require(len(path) == 1 or key in whole)
        return Overlay({str(key): _updated(whole.get(str(key)), path[1:], value)})
    require(key in whole)
    return {**whole, key: _updated(whole[key], path[1:], value)}
