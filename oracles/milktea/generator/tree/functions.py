"""Functions, methods and closures, and the calls to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import NamedTuple

from phasediff_oracles.milktea.generator.tree import types, typing_rules
from phasediff_oracles.milktea.generator.tree.aggregates import run_inits
from phasediff_oracles.milktea.generator.tree.literals import Var
from phasediff_oracles.milktea.generator.tree.machine import Machine, Place
from phasediff_oracles.milktea.generator.tree.nodes import (
    PUBLIC,
    Block,
    Declaration,
    Expr,
    Init,
    Level,
    Variable,
    contains,
    find,
)
from phasediff_oracles.milktea.generator.tree.parts import NAME, Undefined, Value, expect, listed, require
from phasediff_oracles.milktea.generator.tree.pointers import is_borrowable
from phasediff_oracles.milktea.generator.tree.reflection import HasSize
from phasediff_oracles.milktea.generator.tree.scope import Scope
from phasediff_oracles.milktea.generator.tree.statements import Return
from phasediff_oracles.milktea.generator.tree.types import VOID, Type

THIS = "this"


def method_key(owner: Type | None, name: str) -> str:
    if owner is None:
        return name
    return f"{owner.name if isinstance(owner, types.Named) else owner}.{name}"


class Function(Declaration):
    folds = True
    parameters: tuple[Variable, ...]
    result: Type
    body: Block
    defaults: tuple[Init, ...] = ()
    type_parameters: tuple[types.Parameter, ...] = ()
    const: bool = False
    # The rest is for methods. `kind` is "", "editable" or "static".
    owner: Type | None = None
    kind: str = ""
    interface: types.Interface | None = None
    # Whether it is written in its struct's body and not under `extending`.
    nested: bool = False

    def marks(self) -> Iterable[str]:
        needs = {
            "functions": self.name != "main",
            "default-arguments": self.defaults,
            "generic-functions": self.type_parameters,
            "const-functions": self.const,
            "methods": self.owner,
            "const-methods": self.owner and self.const,
            "nested-methods": self.nested,
            "recursion": not self.owner and NAME.findall(self.text).count(self.name) > 1,
        }
        return [feature for feature, needed in needs.items() if needed]

    @property
    def generics(self) -> list[str]:
        inherited = self.owner.parameters if isinstance(self.owner, types.Generic) else ()
        return [parameter.name for parameter in (*inherited, *self.type_parameters)]

    @property
    def key(self) -> str:
        return method_key(self.owner, self.name)

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset(NAME.findall(f"{self.text} {self.owner} {self.interface}"))

    def check(self, scope: Scope) -> None:
        require(self.result == VOID or self.body.exits)
        require(not self.owner or isinstance(self.owner, types.Struct | types.Variant))
        if self.interface:
            _require_implements(scope, expect(self.owner, types.Struct), self.interface)
        defaulted = [default.name for default in self.defaults]
        last = self.parameters[len(self.parameters) - len(defaulted) :]
        require(defaulted == [parameter.name for parameter in last])
        for default, parameter in zip(self.defaults, last, strict=True):
            scope.slot(default.value, parameter.type)
        if self.const:
            scope = scope.constants_only()
        scope.block(self.body, self.bound, result=self.result)

    def can_infer(self, arguments: Iterable[Init]) -> bool:
        """Whether these arguments tell its type arguments, and none of them misleads."""
        expected = {parameter.name: parameter.type for parameter in self.parameters}
        generic = [argument for argument in arguments if expected[argument.name].is_generic]
        told = {expected[argument.name] for argument in generic}
        misleading = any(each.value.needs_slot and not types.is_ref(each.value.type) for each in generic)
        return bool(self.type_parameters) and told.issuperset(self.type_parameters) and not misleading

    @property
    def bound(self) -> tuple[Variable, ...]:
        """The variables that its body starts with."""
        if self.owner and self.kind != "static":
            return Variable(THIS, self.owner, self.kind == "editable"), *self.parameters
        return self.parameters

    def render(self) -> list[str]:
        defaults = {default.name: f" = {default.value.in_slot}" for default in self.defaults}
        parameters = listed(f"{parameter}{defaults.get(parameter.name, '')}" for parameter in self.parameters)
        generic = listed(parameter.declaration for parameter in self.type_parameters)
        keywords = " ".join(filter(None, (self.kind, "const" * self.const, "function")))
        name = f"{self.name}[{generic}]" if generic else self.name
        return self.body.but(on_one_line=False).under(
            f"{PUBLIC}{keywords} {name}({parameters}) -> {self.result}"
        )


def _function(declarations: Mapping[str, Declaration], key: str) -> Function:
    return expect(declarations.get(key), Function)


def _require_implements(scope: Scope, subject: Type, interface: types.Interface) -> None:
    if isinstance(subject, types.Parameter):
        require(subject.interface == interface)
        return
    require(isinstance(subject, types.Struct) and interface.methods)
    for method in interface.methods:
        found = _function(scope.declarations, method_key(subject, method.name))
        require((found.result, found.kind == "editable") == (method.result, method.editable))
        require([each.type for each in found.parameters] == [each.type for each in method.parameters])


class Call(Expr):
    """A call of a function, of a static method of `owner`, or of a method of `receiver`."""

    folds = True
    has_effects = True
    name: str
    arguments: tuple[Init, ...]
    receiver: Expr | None = None
    owner: Type | None = None
    type_arguments: tuple[Type, ...] = ()
    infers_types: bool = False
    by_name: bool = False
    omits_default: bool = False

    def marks(self) -> Iterable[str]:
        return ("named-arguments",) if self.by_name else ()

    @property
    def callee_owner(self) -> Type | None:
        """The type whose method it calls, static or not."""
        return self.receiver.type if self.receiver else self.owner

    def _callee(self, scope: Scope) -> Function:
        owner = self.callee_owner
        if not isinstance(owner, types.Dyn | types.Parameter):
            return _function(scope.declarations, method_key(owner, self.name))
        for method in owner.interface.methods if owner.interface else ():
            if method.name == self.name:
                parameters = tuple(Variable(field.name, field.type) for field in method.parameters)
                kind = "editable" if method.editable and isinstance(owner, types.Parameter) else ""
                return Function(method.name, parameters, method.result, Block(()), kind=kind)
        raise Undefined

    def _bindings(self, callee: Function, owner: Type | None) -> dict[Type, Type]:
        inherited = owner.bindings if isinstance(owner, types.Generic) else {}
        require(len(callee.type_parameters) == len(self.type_arguments))
        return inherited | dict(zip(callee.type_parameters, self.type_arguments, strict=True))

    def check(self, scope: Scope) -> None:
        callee = self._callee(scope)
        bindings = self._bindings(callee, scope.operand(self.receiver) if self.receiver else self.owner)
        require(
            types.substitute(callee.result, bindings) == self.type
            and (callee.const or not scope.compile_time)
        )
        require((callee.kind == "static") == bool(self.owner))
        if callee.kind == "editable":
            require(self.receiver and is_borrowable(self.receiver, scope))
        for parameter in callee.type_parameters:
            if parameter.interface:
                _require_implements(scope, bindings[parameter], parameter.interface)
        if bindings and contains(callee, HasSize):
            require(all(typing_rules.is_sized(each) and not each.is_generic for each in bindings.values()))
        expected = {parameter.name: parameter.type for parameter in callee.parameters}
        given = [argument.name for argument in self.arguments]
        require(set(given) <= set(expected) <= {*given, *(default.name for default in callee.defaults)})
        require(self.omits_default or len(given) == len(expected))
        require(self.by_name or given == list(expected)[: len(given)])
        for argument in self.arguments:
            scope.slot(argument.value, types.substitute(expected[argument.name], bindings), argument=True)
        if self.infers_types:
            require(callee.can_infer(self.arguments))

    def run(self, machine: Machine) -> Value:
        (callee, owner, this), arguments = machine.in_any_order(
            [partial(self._find_receiver, machine), partial(run_inits, machine, self.arguments)]
        )
        omitted = tuple(default for default in callee.defaults if default.name not in arguments)
        arguments |= run_inits(machine, omitted)
        bindings = {name: machine.resolve(bound) for name, bound in self._bindings(callee, owner).items()}
        return machine.call(callee.body, arguments, bindings, {THIS: this} if this else {})

    def _find_receiver(self, machine: Machine) -> tuple[Function, Type | None, Place | None]:
        if not self.receiver:
            return _function(machine.declarations, method_key(self.owner, self.name)), self.owner, None
        if isinstance(self.receiver.type, types.Dyn):
            owner, place = machine.evaluate(self.receiver)
            callee = _function(machine.declarations, method_key(owner, self.name))
            value = machine.load(place)
            return callee, owner, place if callee.kind == "editable" else machine.temporary(value)
        owner = machine.resolve(self.receiver.type)
        callee = _function(machine.declarations, method_key(owner, self.name))
        if callee.kind == "editable":
            return callee, owner, self.receiver.locate(machine)
        return callee, owner, machine.temporary(machine.evaluate(self.receiver))

    def __str__(self) -> str:
        prefix = f"{self.receiver.as_receiver}." if self.receiver else f"{self.owner}." if self.owner else ""
        explicit = f"[{listed(self.type_arguments)}]" if self.type_arguments and not self.infers_types else ""
        values = (str(each.value) if self.infers_types else each.value.in_slot for each in self.arguments)
        labels = (f"{each.name} = " if self.by_name else "" for each in self.arguments)
        return f"{prefix}{self.name}{explicit}({listed(map(str.__add__, labels, values))})"


class Adapt(Expr):
    """A `dyn` value that borrows a struct."""

    place: Expr

    def check(self, scope: Scope) -> None:
        interface = expect(self.type, types.Dyn).interface
        _require_implements(scope, scope.operand(self.place), interface)
        require(is_borrowable(self.place, scope))

    def run(self, machine: Machine) -> Value:
        return machine.resolve(self.place.type), self.place.locate(machine)

    def __str__(self) -> str:
        return f"adapt[{expect(self.type, types.Dyn).interface}](ref_of({self.place}))"


class Callee(NamedTuple):
    """The value of a function pointer or a closure."""

    parameters: tuple[Variable, ...]
    body: Block
    captured: Mapping[str, Value]
    bindings: Mapping[Type, Type]


class FunctionPointer(Expr):
    name: str

    def check(self, scope: Scope) -> None:
        function = _function(scope.declarations, self.name)
        taken = tuple(parameter.type for parameter in function.parameters)
        require(self.type == types.Signature("fn", taken, function.result) and not function.type_parameters)

    def run(self, machine: Machine) -> Value:
        function = _function(machine.declarations, self.name)
        return Callee(function.parameters, function.body, {}, {})

    @property
    def needs_slot(self) -> bool:
        return True

    def __str__(self) -> str:
        return self.name


class Closure(Expr):
    """A `proc`. It captures copies of the locals that it names."""

    parameters: tuple[Variable, ...]
    body: Block
    # Whether a body that is one `return` is written as its expression.
    short: bool = False

    @property
    def result(self) -> Type:
        return self.type.result if isinstance(self.type, types.Signature) else VOID

    @cached_property
    def names(self) -> set[str]:
        return {variable.name for variable in find(self.body, Var)}

    def check(self, scope: Scope) -> None:
        taken = tuple(parameter.type for parameter in self.parameters)
        require(self.type == types.Signature("proc", taken, self.result))
        require(self.result == VOID or self.body.exits)
        visible = {
            name: variable if name in scope.declarations else variable.but(mutable=False)
            for name, variable in scope.variables.items()
            if name in self.names and not types.is_ref(variable.type)
        }
        scope.block(
            self.body, self.parameters, variables=visible, result=self.result, in_loop=False, unsafe=False
        )

    def run(self, machine: Machine) -> Value:
        captured = {name: machine.load(place) for name, place in machine.locals.items() if name in self.names}
        return Callee(self.parameters, self.body, captured, machine.bindings)

    @property
    def _only_value(self) -> Expr | None:
        match self.body.statements:
            case (Return(value=Expr() as value),) if self.short and not value.spans_lines:
                return value
        return None

    @property
    def spans_lines(self) -> bool:
        return self._only_value is None

    @property
    def level(self) -> int:
        return Level.LOOSEST

    def __str__(self) -> str:
        header = f"proc({listed(self.parameters)}) -> {self.result}"
        if self._only_value:
            return f"{header}: {self._only_value.in_slot}"
        return "\n".join(self.body.but(on_one_line=False).under(header))


class Invoke(Expr):
    """A call through a function pointer or a closure."""

    has_effects = True
    callee: Expr
    arguments: tuple[Expr, ...]

    def check(self, scope: Scope) -> None:
        signature = scope.operand(self.callee)
        if not isinstance(signature, types.Signature) or len(signature.parameters) != len(self.arguments):
            raise Undefined
        require(signature.result == self.type)
        for argument, expected in zip(self.arguments, signature.parameters, strict=True):
            scope.slot(argument, expected, argument=True)

    def run(self, machine: Machine) -> Value:
        callee, *values = machine.operands((self.callee, *self.arguments))
        arguments = {
            parameter.name: value for parameter, value in zip(callee.parameters, values, strict=True)
        }
        return machine.call(callee.body, callee.captured | arguments, callee.bindings)

    def __str__(self) -> str:
        return f"{self.callee.at(Level.POSTFIX)}({listed(argument.in_slot for argument in self.arguments)})"
