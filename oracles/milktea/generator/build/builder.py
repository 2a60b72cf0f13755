"""The state of a program under construction, and the choice among the rules that extend it."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from types import UnionType
from typing import Any, NamedTuple, TypeVar

from phasediff_oracles.milktea.generator.choices import MAX_DRAWS, Choices
from phasediff_oracles.milktea.generator.features import FEATURES
from phasediff_oracles.milktea.generator.hazards.folding import is_flat
from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.aggregates import Index, Member
from phasediff_oracles.milktea.generator.tree.declarations import Alias, Global, Stored
from phasediff_oracles.milktea.generator.tree.literals import Number, Var, is_constant
from phasediff_oracles.milktea.generator.tree.nodes import Block, Declaration, Expr, Stmt, Variable
from phasediff_oracles.milktea.generator.tree.operators import Binary
from phasediff_oracles.milktea.generator.tree.output import is_printable
from phasediff_oracles.milktea.generator.tree.parts import Part, Undefined, require
from phasediff_oracles.milktea.generator.tree.pointers import Deref
from phasediff_oracles.milktea.generator.tree.reflection import HANDLE
from phasediff_oracles.milktea.generator.tree.statements import Let
from phasediff_oracles.milktea.generator.tree.types import INT, Type
from phasediff_oracles.milktea.generator.usage import uses

Built = TypeVar("Built", bound=Part)
Make = TypeVar("Make", bound=Callable[..., Part])
_ATTEMPTS = 4
_FOCUSED = 10
_FOCUS_WEIGHT = 6
# Rules call one another freely; these bound the depth and the work.
_MAX_OPEN_RULES = 22
_MAX_RULES_TRIED = 2500
_MAX_NESTED_INDEXES = 3


class Rule(NamedTuple):
    make: Callable[..., Any]
    weight: int
    needs: tuple[str, ...]
    kind: type | UnionType
    # Whether what it makes can run while compiling.
    folds: bool


class Rules(list[Rule]):
    """A decorator that collects rules. A rule raises Undefined when it does not apply."""

    def __call__(
        self, weight: int, *needs: str, kind: type | UnionType = object, folds: bool = False
    ) -> Callable[[Make], Make]:
        def register(make: Make) -> Make:
            self.append(Rule(make, weight, needs, kind, folds))
            return make

        return register


# (builder, depth) -> a new type
new_type = Rules()
# (builder, type) -> a type that holds that one
wrapper = Rules()
# (builder, type, depth) -> an expression that only makes a value of that type, such as a literal
constructor = Rules()
# (builder, type, depth) -> any other expression of that type
expression = Rules()
# (builder, type, depth) -> an expression that takes its type from its position
conversion = Rules()
# (builder, type, depth) -> an expression that spans lines, and so must end its statement
ending = Rules()
# (builder) -> a statement
statement = Rules()


@dataclass
class Context:
    """Where in the program the builder is."""

    variables: dict[str, Variable] = field(default_factory=dict)
    # The open block. None where no statement can be put in front of the expression being built.
    statements: list[Stmt] | None = None
    result: Type | None = None
    in_main: bool = False
    in_loop: bool = False
    unsafe: bool = False
    compile_time: bool = False
    literals_only: bool = False
    # Code that runs while compiling cannot print, so it adds what it sees to this `int` and returns it.
    tally: Expr | None = None
    type_parameters: tuple[types.Parameter, ...] = ()
    nesting: int = 0
    indexing: int = 0


class Builder:
    def __init__(self, choices: Choices, enabled: frozenset[str], first_name: int = 0) -> None:
        self.choices = choices
        self.pick, self.chance, self.between = choices.pick, choices.chance, choices.between
        self.enabled = enabled
        self.context = Context()
        # A few features get far more than their share, so that even a rare one fills some programs.
        features = sorted(enabled & FEATURES.keys())
        self.focus = {self.pick(features) for _ in range(min(_FOCUSED, len(features) // 2))}
        self.declarations: list[Declaration] = []
        self.names: list[str] = []
        self._first_name = first_name
        self.implementers: dict[types.Interface, list[Type]] = {}
        # Drawing on a few types again and again makes values flow between the parts of a program.
        self._palette: list[Type] = [INT]
        # How many more statements and declarations the program should get.
        self.budget = 0
        self._open_rules = 0
        self._tried = 0
        self._tables: dict[tuple[int, type, bool, bool], list[Rule]] = {}

    def maybe(self, feature: str, percent: int) -> bool:
        return feature in self.enabled and self.chance(
            min(2 * percent, 80) if feature in self.focus else percent
        )

    def name(self, kind: str) -> str:
        self.names.append(f"§{kind}{self._first_name + len(self.names)}")
        return self.names[-1]

    def accept(self, part: Built) -> Built:
        require(uses(part) <= self.enabled)
        return part

    def apply(self, rules: Rules, *arguments: Any, evenly: bool = False) -> Any:
        """The result of a random rule that applies; `evenly` gives rare rules the chance of common ones."""
        key = id(rules), type(arguments[0] if arguments else None), self.context.compile_time, evenly
        if key not in self._tables:
            usable = (
                rule
                for rule in rules
                if self.enabled.issuperset(rule.needs) and issubclass(key[1], rule.kind)
            )
            self._tables[key] = [
                rule for rule in usable if rule.folds or not key[2] for _ in range(self._weight(rule, evenly))
            ]
        budget = self.budget
        for _ in range(_ATTEMPTS):
            require(self._open_rules < _MAX_OPEN_RULES and not self.is_spent)
            self._open_rules += 1
            self._tried += 1
            try:
                return self.accept(self.pick(self._tables[key]).make(self, *arguments))
            except Undefined:
                self.budget = budget
            finally:
                self._open_rules -= 1
        raise Undefined

    def _weight(self, rule: Rule, evenly: bool) -> int:
        is_focused = rule.needs and rule.needs[0] in self.focus
        return (1 if evenly else rule.weight) * (_FOCUS_WEIGHT if is_focused else 1)

    @property
    def is_spent(self) -> bool:
        return self._tried >= _MAX_RULES_TRIED or len(self.choices.made) >= MAX_DRAWS

    @contextmanager
    def within(self, bound: Iterable[Variable] = (), **changes: Any) -> Iterator[None]:
        outer = self.context
        self.context = replace(outer, **changes)
        self.context.variables = self.context.variables | {variable.name: variable for variable in bound}
        try:
            yield
        finally:
            self.context = outer

    def top_level(self, **changes: Any) -> AbstractContextManager[None]:
        """The context of a new declaration, which sees nothing of the code that asked for it."""
        return self.within(**vars(Context(nesting=self.context.nesting + 1)) | changes)

    def declare(self, declaration: Declaration) -> None:
        self.declarations.append(self.accept(declaration))
        self.budget -= 1

    def declared(self, kind: type[Built]) -> list[Built]:
        return [declaration for declaration in self.declarations if isinstance(declaration, kind)]

    def visible(self) -> list[Variable]:
        stored = [each.variable for each in self.declared(Stored)]
        if self.context.compile_time:
            stored = [each for each in stored if not each.mutable and self.can_fold(each.type)]
        return [*stored, *self.context.variables.values()]

    # Types

    @property
    def palette(self) -> list[Type]:
        return (
            [each for each in self._palette if self.can_fold(each)]
            if self.context.compile_time
            else self._palette
        )

    def can_fold(self, subject: Type, *, passed: bool = False) -> bool:
        """Whether code that runs while compiling may hold values of this type, or pass them around."""
        if "const-computed-aggregate" in self.enabled:
            return typing_rules.is_plain_data(subject)
        return is_printable(subject) or (is_flat(subject) and not passed)

    def type(self, depth: int = 2) -> Type:
        """A type whose values can be stored anywhere."""
        if self.context.type_parameters and self.chance(40):
            return self.pick(self.context.type_parameters)
        chosen: Type = self.pick(self.palette)
        if self.chance(90 if len(self._palette) < 7 else 12):
            with suppress(Undefined):
                chosen = self.fresh_type(depth)
        too_deep = len(chosen.contents) > 1 + 3 * depth
        return INT if too_deep or (self.context.compile_time and not self.can_fold(chosen)) else chosen

    def fresh_type(self, depth: int, *, evenly: bool = False) -> Type:
        made: Type = self.apply(new_type, depth, evenly=evenly)
        if made not in self._palette and not made.is_generic:
            self._palette.append(made)
        return made

    def concrete_type(self, depth: int = 1) -> Type:
        with self.within(type_parameters=()):
            return self.type(depth)

    def type_among(self, *kinds: builtins.type[Built]) -> Built:
        """A type of one of these kinds, of which the program has, or may well have, values."""
        held = [inner for variable in self.visible() for inner in variable.type.contents]
        candidates = (each for each in (*self.palette, *held) if not each.open_names)
        return self.pick([each for each in candidates if isinstance(each, kinds)])

    def integer_type(self) -> types.Integer:
        if self.maybe("sized-integers", 25):
            return self.pick(types.INTEGERS)
        return self.type_among(types.Integer)

    # Expressions

    def expression(self, wanted: Type, depth: int = 2) -> Expr:
        """An expression that has the type by itself."""
        if depth > 0 and self.chance(75):
            with suppress(Undefined):
                return self._apply_to(expression, wanted, depth - 1)
        if not self.context.literals_only and self.chance(75):
            with suppress(Undefined):
                return self.accept(self.stored(wanted))
        with suppress(Undefined):
            return self._apply_to(constructor, wanted, depth - 1)
        with suppress(Undefined):
            return self.accept(self.stored(wanted))
        return self.local(self._apply_to(conversion, wanted, depth - 1))

    def value(self, wanted: Type, depth: int = 2) -> Expr:
        """An expression for a position that supplies the type."""
        if self.chance(15 * (not self.context.literals_only) if isinstance(wanted, types.Integer) else 60):
            with suppress(Undefined):
                return self._apply_to(conversion, wanted, depth - 1)
        try:
            return self.expression(wanted, depth)
        except Undefined:
            return self._apply_to(conversion, wanted, depth - 1)

    def last_value(self, wanted: Type, depth: int = 2) -> Expr:
        """An expression that ends its statement."""
        if self.chance(50 if isinstance(wanted, types.Signature) else 10):
            with suppress(Undefined):
                return self._apply_to(ending, wanted, depth - 1)
        return self.value(wanted, depth)

    def _apply_to(self, rules: Rules, wanted: Type, depth: int) -> Expr:
        require(depth > -6)
        made: Expr = self.apply(rules, wanted, depth)
        return made

    def small_number(self, subject: Type, limit: int) -> Expr:
        """A value from 0 to `limit` - 1, if the type is unsigned or the dice are kind."""
        if self.context.indexing < _MAX_NESTED_INDEXES and self.chance(40):
            mask = (1 << limit.bit_length() - 1) - 1
            self.context.indexing += 1
            try:
                varying = self.expression(subject, 1)
            finally:
                self.context.indexing -= 1
            if not is_constant(varying):
                return Binary(subject, "&", varying, Number(subject, mask))
        return Number(subject, self.choices.below(limit))

    # Places

    def roots(self, *, writable: bool = False) -> list[Expr]:
        """The variables in sight, and what those that are references lead to."""
        found: list[Expr] = []
        for variable in self.visible():
            name, held = Var(variable.type, variable.name), variable.type
            if isinstance(held, types.Pointer) and (held.kind == "ref" or self.context.unsafe):
                if held.kind != "const_ptr" or not writable:
                    found.append(Deref(held.target, name, "auto"))
            elif isinstance(held, types.Span) and (
                variable.mutable or variable.name[1] == "p" or not writable
            ):
                found.append(Index(held.element, name, Number(INT, 0)))
            if (variable.mutable or not writable) and not types.is_ref(held) and held != HANDLE:
                found.append(name)
        return found

    def stored(self, wanted: Type, *, writable: bool = False) -> Expr:
        """A variable of this type, or such a part of a larger one."""
        roots = [root for root in self.roots(writable=writable) if wanted in root.type.reachable]
        # The newest variables hold the most work, so they get more than their share.
        return self.descend(self.pick(roots[-2:] + roots), wanted)

    def descend(self, whole: Expr, wanted: Type) -> Expr:
        while whole.type != wanted:
            whole = self.step_into(whole, wanted)
        return whole

    def step_into(self, whole: Expr, toward: Type | None = None) -> Expr:
        if isinstance(whole.type, types.Sequence):
            base = whole if whole.is_place else self.local(whole)
            if isinstance(whole.type, types.Simd):
                return Index(whole.type.element, base, Number(INT, self.choices.below(whole.type.length)))
            return Index(whole.type.element, base, self.small_number(self.integer_type(), whole.type.length))
        members = whole.type.members if isinstance(whole.type, types.Record) else {}
        name = self.pick(
            [name for name, member in members.items() if not toward or toward in member.reachable]
        )
        return Member(members[name], whole, name)

    def place(self, wanted: Type) -> Expr:
        """A writable place of this type, in a new variable if need be."""
        if self.chance(80):
            with suppress(Undefined):
                return self.stored(wanted, writable=True)
        lasting = not self.context.in_main or self.context.statements is None
        if lasting and wanted.has_zero and not wanted.is_generic and self.maybe("module-variables", 60):
            self.declare(Global(name := self.name("g"), wanted, None))
            return Var(wanted, name)
        return self.local(self.value(wanted, 0), mutable=True)

    # Statements

    def variable(self, kind: str, held: Type, *, mutable: bool = False) -> Variable:
        alias = ""
        if not held.is_generic and not types.is_ref(held) and self.maybe("aliases", 8):
            self.declare(Alias(alias := self.name("A"), held))
        return Variable(self.name(kind), held, mutable, alias)

    def local(self, value: Expr, *, mutable: bool = False) -> Var:
        """Give a value a name, in a statement before the one being built."""
        # Written with its type, a `let` of a callable is a hazard.
        mutable |= value.needs_slot and isinstance(value.type, types.Signature)
        variable = Variable(self.name("v"), value.type, mutable)
        self.emit(Let(variable, value, annotated=value.needs_slot), variable)
        return Var(variable.type, variable.name)

    def emit(self, made: Stmt, *declares: Variable) -> None:
        if self.context.statements is None:
            raise Undefined
        self.context.statements.append(self.accept(made))
        self.context.variables.update((variable.name, variable) for variable in declares)
        self.budget -= 1

    def block(
        self,
        length: int,
        bound: Iterable[Variable] = (),
        *,
        start: Callable[[], object] = lambda: None,
        finish: Callable[[], object] = lambda: None,
        **changes: Any,
    ) -> Block:
        """Up to `length` random statements, between those that `start` and `finish` emit."""
        statements: list[Stmt] = []
        with self.within(bound, statements=statements, nesting=self.context.nesting + 1, **changes):
            start()
            for _ in range(length):
                if self.budget <= 0 and statements:
                    break
                with suppress(Undefined):
                    made = self.apply(statement)
                    self.emit(made, *made.declares)
                    if made.exits:
                        break
            if not (statements and statements[-1].exits):
                finish()
        return Block(tuple(statements), len(statements) == 1 and self.maybe("one-line-blocks", 40))

    def need_room(self) -> None:
        """Abandon a rule that would nest a block or add a declaration, once there are enough."""
        require(self.budget > 0 and self.context.nesting < 5)

    def need_declaration(self) -> None:
        """Declarations ask for one another, and would take the whole budget if each always got its way."""
        require(self.budget > 0 and self.chance(70 - 15 * self.context.nesting))
