"""Milk Tea's types. Two types are equal when they are written alike."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping
from functools import cached_property

from phasediff_oracles.milktea.generator.tree.parts import Part, Undefined, Value, listed, require

# Marks an array's length, which the printer may spell as a constant.
LENGTH = "¤"


class Type(Part):
    def spell(self) -> str:
        raise NotImplementedError

    @cached_property
    def text(self) -> str:
        return self.spell()

    def __str__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def is_well_formed(self) -> bool:
        """Shrinking swaps one type for another everywhere, which can leave nonsense in a third."""
        return not any(is_ref(held) or held == VOID for held in self.stored())

    def stored(self) -> Iterable[Type]:
        """The types of the values held directly in a value of this type."""
        return ()

    @cached_property
    def contents(self) -> tuple[Type, ...]:
        """This type and all that are stored in it, at any depth."""
        return (self, *dict.fromkeys(inner for held in self.stored() for inner in held.contents))

    @cached_property
    def reachable(self) -> frozenset[Type]:
        """This type and those that member access and indexing lead to."""
        plain = isinstance(self, Record | Sequence) and not isinstance(self, Union)
        return frozenset([self]).union(*(held.reachable for held in self.stored() if plain))

    @property
    def spelled_inside(self) -> Iterable[Type]:
        """The types that are written as part of this one."""
        return [child for child in self.children if isinstance(child, Type)]

    @cached_property
    def open_names(self) -> frozenset[str]:
        """The recursive types that it stands inside of, and names."""
        return frozenset[str]().union(*(each.open_names for each in self.spelled_inside))

    def holds(self, *kinds: type) -> bool:
        return any(isinstance(inner, kinds) for inner in self.contents)

    def zero(self) -> Value:
        raise Undefined

    @cached_property
    def has_zero(self) -> bool:
        try:
            self.zero()
        except Undefined:
            return False
        return True

    @cached_property
    def is_generic(self) -> bool:
        return "§T" in self.text


class Named(Type):
    name: str

    def spell(self) -> str:
        return self.name

    @property
    def spelled_inside(self) -> Iterable[Type]:
        return ()


class Scalar(Named):
    """A type whose values are written as literals and printed directly."""

    size: int


class Integer(Scalar):
    signed: bool
    suffix: str

    def marks(self) -> Iterable[str]:
        return () if self.name == "int" else ("sized-integers",)

    @cached_property
    def values(self) -> range:
        count = 1 << 8 * self.size
        return range(-count // 2, count // 2) if self.signed else range(count)

    def wrap(self, value: int) -> int:
        return (value - self.values.start) % (1 << 8 * self.size) + self.values.start

    def zero(self) -> Value:
        return 0


class Float(Scalar):
    feature = "floats"

    def round(self, value: float) -> float:
        limit = 1e30 if self.size == 4 else 1e300
        require(value == 0 or 1 / limit < abs(value) < limit)
        return float(struct.unpack("f", struct.pack("f", value))[0] if self.size == 4 else value)

    def zero(self) -> Value:
        return 0.0


class Bool(Scalar):
    def zero(self) -> Value:
        return False


class Char(Scalar):
    """Its sign differs between platforms, so its values stay below 128."""

    feature = "chars"

    def zero(self) -> Value:
        return 0


class Str(Scalar):
    feature = "strings"

    def zero(self) -> Value:
        return b""


INT = Integer("int", 4, True, "i")
UINT = Integer("uint", 4, False, "u")
LONG = Integer("long", 8, True, "l")
ULONG = Integer("ulong", 8, False, "ul")
BYTE = Integer("byte", 1, True, "b")
UBYTE = Integer("ubyte", 1, False, "ub")
SHORT = Integer("short", 2, True, "s")
USHORT = Integer("ushort", 2, False, "us")
PTR_INT = Integer("ptr_int", 8, True, "iz")
PTR_UINT = Integer("ptr_uint", 8, False, "z")
INTEGERS = (INT, UINT, LONG, ULONG, UBYTE, BYTE, USHORT, SHORT, PTR_UINT, PTR_INT)
FLOAT = Float("float", 4)
DOUBLE = Float("double", 8)
LARGEST_FLOAT = 3.5e38
BOOL = Bool("bool", 1)
CHAR = Char("char", 1)
STR = Str("str", 16)
VOID = Named("void")


class Field(Part):
    name: str
    type: Type

    def __str__(self) -> str:
        return f"{self.name}: {self.type}"


class Record(Type):
    """A type with named members. Its values are dictionaries, copied on every change."""

    @property
    def members(self) -> Mapping[str, Type]:
        raise NotImplementedError

    def stored(self) -> Iterable[Type]:
        return self.members.values()

    def zero(self) -> Value:
        return {name: member.zero() for name, member in self.members.items()}


class Generic(Named):
    """A declared type. One that takes no type arguments has none of either."""

    parameters: tuple[Parameter, ...]
    arguments: tuple[Type, ...]

    def spell(self) -> str:
        return f"{self.name}[{listed(self.arguments)}]" if self.arguments else self.name

    @property
    def bindings(self) -> dict[Type, Type]:
        return dict(zip(self.parameters, self.arguments, strict=True))

    @property
    def spelled_inside(self) -> Iterable[Type]:
        return self.arguments

    @property
    def declared_fields(self) -> Iterable[Field]:
        raise NotImplementedError

    @cached_property
    def open_names(self) -> frozenset[str]:
        inner = (*self.arguments, *(field.type for field in self.declared_fields))
        return frozenset[str]().union(*(each.open_names for each in inner)) - {self.name}

    def unfolded(self, field: Field) -> Type:
        """The type of one of its fields, as code that holds a value of this type sees it."""
        return substitute(field.type, self.bindings or {Itself(self.name): self})


class Struct(Generic, Record):
    feature = "structs"
    fields: tuple[Field, ...]
    packed: bool = False
    alignment: int = 0

    def marks(self) -> Iterable[str]:
        if self.parameters:
            yield "generic-types"
        if self.packed or self.alignment:
            yield "attributes"
        if any(self.name in field.type.open_names for field in self.fields):
            yield "linked-structs"

    @property
    def declared_fields(self) -> Iterable[Field]:
        return self.fields

    @cached_property
    def members(self) -> Mapping[str, Type]:
        return {field.name: self.unfolded(field) for field in self.fields}


class Union(Named, Record):
    """Its value holds only the member last written; reading another is undefined."""

    feature = "unions"
    fields: tuple[Field, ...]

    @cached_property
    def members(self) -> Mapping[str, Type]:
        return {field.name: field.type for field in self.fields}

    def zero(self) -> Value:
        raise Undefined


class Tuple(Record):
    feature = "tuples"
    items: tuple[Type, ...]

    def spell(self) -> str:
        return f"({listed(self.items)})"

    @cached_property
    def members(self) -> Mapping[str, Type]:
        return {f"_{position}": item for position, item in enumerate(self.items)}

    def zero(self) -> Value:
        raise Undefined


class Anonymous(Record):
    """A record whose type cannot be written: a named tuple, or the payload that `as` binds."""

    fields: tuple[Field, ...]

    def spell(self) -> str:
        return f"({listed(self.fields)})"

    @property
    def spelled_inside(self) -> Iterable[Type]:
        return self.members.values()

    @cached_property
    def members(self) -> Mapping[str, Type]:
        return {field.name: field.type for field in self.fields}

    def zero(self) -> Value:
        raise Undefined


class Vector(Record):
    feature = "vectors"
    element: Type
    length: int

    @property
    def is_well_formed(self) -> bool:
        return self.element in (INT, FLOAT)

    def spell(self) -> str:
        return f"{'vec' if self.element == FLOAT else 'ivec'}{self.length}"

    @cached_property
    def members(self) -> Mapping[str, Type]:
        return dict.fromkeys("xyzw"[: self.length], self.element)


class Matrix(Vector):
    """A vector of columns."""

    feature = "matrices"

    @property
    def is_well_formed(self) -> bool:
        return self.length > 2 and self.element == Vector(FLOAT, self.length)

    def spell(self) -> str:
        return f"mat{self.length}"

    @cached_property
    def members(self) -> Mapping[str, Type]:
        return {f"col{position}": self.element for position in range(self.length)}


class Sequence(Type):
    """Its values are dictionaries keyed by position."""

    element: Type
    length: int

    def stored(self) -> Iterable[Type]:
        return (self.element,)

    def zero(self) -> Value:
        return dict.fromkeys(range(self.length), self.element.zero())


class Array(Sequence):
    feature = "arrays"

    def spell(self) -> str:
        return f"array[{self.element}, {LENGTH}{self.length}]"


class Simd(Sequence):
    feature = "simd"

    @property
    def is_well_formed(self) -> bool:
        return isinstance(self.element, Integer | Float) and self.element.size * self.length == 16

    def spell(self) -> str:
        return f"simd[{self.element}, {self.length}]"


class Enumerator(Part):
    name: str
    value: int


class Enum(Named):
    backing: Integer
    enumerators: tuple[Enumerator, ...]
    is_flags: bool = False
    numbered: bool = True

    def marks(self) -> Iterable[str]:
        yield "flags" if self.is_flags else "enums"
        if not self.numbered or self.backing != INT:
            yield "enum-backing"

    def zero(self) -> Value:
        require(self.is_flags or any(member.value == 0 for member in self.enumerators))
        return 0


class Case(Part):
    name: str
    fields: tuple[Field, ...]

    @property
    def is_recursive(self) -> bool:
        return any(field.type.open_names for field in self.fields)


class Variant(Generic):
    """Its values are pairs of a case's name and its payload."""

    cases: tuple[Case, ...]

    def marks(self) -> Iterable[str]:
        if self.name in ("Option", "Result"):
            yield self.name.lower()
        else:
            yield from ("variants", "generic-types") if self.parameters else ("variants",)
        if any(self.name in field.type.open_names for field in self.declared_fields):
            yield "recursive-variants"

    @property
    def declared_fields(self) -> Iterable[Field]:
        return [field for case in self.cases for field in case.fields]

    @cached_property
    def payloads(self) -> Mapping[str, Mapping[str, Type]]:
        return {case.name: {field.name: self.unfolded(field) for field in case.fields} for case in self.cases}

    def stored(self) -> Iterable[Type]:
        return [substitute(field.type, self.bindings) for field in self.declared_fields]


class Itself(Named):
    """Stands for a recursive type among its own fields, and among those of the types that it holds."""

    @cached_property
    def open_names(self) -> frozenset[str]:
        return frozenset({self.name})


class Nullable(Type):
    base: Type

    def marks(self) -> Iterable[str]:
        return ("nullable-pointers" if isinstance(self.base, Pointer) else "nullables",)

    @property
    def is_well_formed(self) -> bool:
        # After a function type, `?` would belong to the result.
        return not isinstance(self.base, Nullable | Signature | Parameter)

    def spell(self) -> str:
        return f"{self.base}?"

    def stored(self) -> Iterable[Type]:
        return (self.base,)

    def zero(self) -> Value:
        return None


class Pointer(Type):
    kind: str
    target: Type

    def marks(self) -> Iterable[str]:
        return ({"ptr": "pointers", "const_ptr": "const-pointers", "ref": "refs"}[self.kind],)

    def spell(self) -> str:
        return f"{self.kind}[{self.target}]"


class Span(Type):
    feature = "spans"
    element: Type

    def spell(self) -> str:
        return f"span[{self.element}]"


class Signature(Type):
    kind: str
    parameters: tuple[Type, ...]
    result: Type

    def marks(self) -> Iterable[str]:
        return ("closures" if self.kind == "proc" else "function-pointers",)

    def spell(self) -> str:
        parameters = (f"{name}: {taken}" for name, taken in zip("abcdef", self.parameters, strict=False))
        return f"{self.kind}({listed(parameters)}) -> {self.result}"


class Requirement(Part):
    """A method that an interface asks for."""

    name: str
    editable: bool
    parameters: tuple[Field, ...]
    result: Type

    def __str__(self) -> str:
        return (
            f"{'editable ' * self.editable}function {self.name}({listed(self.parameters)}) -> {self.result}"
        )


class Interface(Named):
    feature = "interfaces"
    methods: tuple[Requirement, ...]


class Dyn(Type):
    feature = "dyn"
    interface: Interface

    def spell(self) -> str:
        return f"dyn[{self.interface}]"


class Parameter(Named):
    interface: Interface | None = None

    @property
    def declaration(self) -> str:
        return f"{self.name} implements {self.interface}" if self.interface else self.name


def is_ref(subject: Type) -> bool:
    return isinstance(subject, Pointer) and subject.kind == "ref"


def substitute(subject: Type, bindings: Mapping[Type, Type]) -> Type:
    if isinstance(subject, Parameter | Itself):
        return bindings.get(subject, subject)
    if not (bindings and (subject.is_generic or subject.open_names)):
        return subject
    if isinstance(subject, Generic) and subject.arguments:
        return subject.but(arguments=tuple(substitute(argument, bindings) for argument in subject.arguments))

    def replaced(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(replaced, value))
        if isinstance(value, Case):
            return value.but(fields=replaced(value.fields))
        if isinstance(value, Field):
            return value.but(type=replaced(value.type))
        return substitute(value, bindings) if isinstance(value, Type) else value

    return subject.but(**{name: replaced(getattr(subject, name)) for name in subject.field_names})


_VALUE, _ERROR = Parameter("Value"), Parameter("Error")


def option(value: Type) -> Variant:
    return Variant("Option", (_VALUE,), (value,), (Case("none", ()), Case("some", (Field("value", _VALUE),))))


def result(value: Type, error: Type) -> Variant:
    cases = (Case("failure", (Field("error", _ERROR),)), Case("success", (Field("value", _VALUE),)))
    return Variant("Result", (_VALUE, _ERROR), (value, error), cases)
