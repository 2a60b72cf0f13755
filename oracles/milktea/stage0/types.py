"""Types. Each is a node with a `form`, a `label` that identifies it, and a `linkage_name` for C."""

from phasediff_oracles.milktea.stage0.source import Position, check_nesting, type_error
from phasediff_oracles.milktea.stage0.tree import Node


def primitive(name: str, form: str, size: int, signed: bool = False) -> Node:
    return Node(
        "Types::Primitive", name=name, label=name, linkage_name=name, form=form, size=size, signed=signed
    )


PRIMITIVES = {
    type.name: type
    for type in (
        primitive("byte", "integer", 1, signed=True),
        primitive("short", "integer", 2, signed=True),
        primitive("int", "integer", 4, signed=True),
        primitive("long", "integer", 8, signed=True),
        primitive("ptr_int", "integer", 8, signed=True),
        primitive("ubyte", "integer", 1),
        primitive("ushort", "integer", 2),
        primitive("uint", "integer", 4),
        primitive("ulong", "integer", 8),
        primitive("ptr_uint", "integer", 8),
        primitive("char", "char", 1, signed=True),
        primitive("bool", "bool", 1),
        primitive("void", "void", 1),
        primitive("str", "str", 16),
        primitive("cstr", "cstr", 8),
    )
}
INT, BOOL, VOID, SIZE = (PRIMITIVES[name] for name in ("int", "bool", "void", "ptr_uint"))
NULL = primitive("null", "null", 8)


def generic(form: str, element: Node) -> Node:
    """ptr[T], ref[T] or span[T]."""
    type = Node("Types::Generic", name=form, form=form, element=element, arguments=[element])
    type.label = f"{form}[{element.label}]"
    type.linkage_name = f"{form}_{element.linkage_name}"
    type.size = 16 if form == "span" else 8
    return type


def array(element: Node, length: int) -> Node:
    type = Node("Types::Generic", name="array", form="array", element=element, length=length)
    type.arguments = [element, Node("Types::LiteralTypeArg", value=length)]
    type.label = f"array[{element.label}, {length}]"
    type.linkage_name = f"array_{length}_{element.linkage_name}"
    return type


def nullable(base: Node) -> Node:
    type = Node("Types::Nullable", form="nullable", base=base, size=8, label=f"{base.label}?")
    type.linkage_name = f"nullable_{base.linkage_name}"
    return type


def same(left: Node, right: Node) -> bool:
    return bool(left.label == right.label)


def is_integer(type: Node) -> bool:
    return bool(type.form == "integer")


def is_scalar(type: Node) -> bool:
    return type.form in ("integer", "char", "bool", "enum")


def is_pointer(type: Node) -> bool:
    return type.form in ("ptr", "cstr", "nullable", "ref")


def backing(type: Node) -> Node:
    """The integer type behind an enum; any other type itself."""
    return type.backing or type


def wrap(value: int, type: Node) -> int:
    """What is left of a value that is stored in a scalar type."""
    type = backing(type)
    if type.form == "bool":
        return int(value != 0)
    modulus: int = 1 << (8 * type.size)
    value %= modulus
    return value - modulus if type.signed and value >= modulus // 2 else value


def fits(value: int, type: Node) -> bool:
    return wrap(value, type) == value


def widens(source: Node, target: Node) -> bool:
    """Whether one integer type holds every value of another."""
    if source.signed == target.signed:
        return bool(source.size <= target.size)
    return bool(target.signed and source.size < target.size)


def common_integer(left: Node, right: Node) -> Node | None:
    for candidate in (left, right, PRIMITIVES["short"], INT, PRIMITIVES["long"]):
        if widens(left, candidate) and widens(right, candidate):
            return candidate
    return None


def fields_of(type: Node) -> list[Node]:
    if type.form in ("str", "span"):
        data = generic("ptr", type.element or PRIMITIVES["char"])
        return [Node("Field", name="data", type=data), Node("Field", name="len", type=SIZE)]
    return type.fields or []


def find_named(nodes: list[Node], name: str) -> Node | None:
    return next((node for node in nodes if node.name == name), None)


def size_of(type: Node, at: Position, depth: int = 0) -> int:
    """The size that C gives the type on a 64-bit machine."""
    check_nesting("sema", depth, at)
    if type.form == "array":
        return wrap(size_of(type.element, at, depth + 1) * type.length, SIZE)
    if type.form == "struct" and type.size is None:
        measure(type, at, depth)
    return int(backing(type).size)


def alignment_of(type: Node) -> int:
    while type.form == "array":
        type = type.element
    return int(type.alignment or min(backing(type).size, 8))


def measure(struct: Node, at: Position, depth: int) -> None:
    if struct.measuring or struct.fields is None:
        raise type_error(f"struct {struct.label} contains itself", at)
    struct.measuring = True
    size, alignment = 0, 1
    for field in struct.fields:
        field_size = size_of(field.type, at, depth + 1)
        size = round_up(size, alignment_of(field.type)) + field_size
        alignment = max(alignment, alignment_of(field.type))
    struct.size, struct.alignment = wrap(round_up(size, alignment), SIZE), alignment


def round_up(size: int, alignment: int) -> int:
    return (size + alignment - 1) // alignment * alignment
