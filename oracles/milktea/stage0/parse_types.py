"""Types, and the names of modules and interfaces."""

from phasediff_oracles.milktea.stage0 import parse_literals as literals
from phasediff_oracles.milktea.stage0.cursor import Cursor, Rule, named
from phasediff_oracles.milktea.stage0.tree import Node, place, placed


def qualified_name(cursor: Cursor, what: str = "identifier") -> Node:
    first = cursor.word(what)
    parts = [first.lexeme]
    while cursor.accept("."):
        parts.append(cursor.word(f"{what} after '.'").lexeme)
    return Node("QualifiedName", first.at, parts=parts)


def type_reference(cursor: Cursor) -> Node:
    cursor.descend()
    node = BY_FIRST_TOKEN.get(cursor.kind(), named_type)(cursor)
    cursor.ascend()
    return node


def named_type(cursor: Cursor) -> Node:
    name = qualified_name(cursor)
    node = placed("TypeRef", name.at, name=name, arguments=[])
    if cursor.accept("["):
        if name.parts == ["ref"] and cursor.kind() == "@":
            node.lifetime = lifetime(cursor)
            cursor.expect(",", "expected ',' after lifetime in type arguments")
        node.arguments = type_arguments(cursor)
    node.nullable = cursor.accept("?")
    node.length = len(".".join(name.parts)) + node.nullable
    return node


def type_arguments(cursor: Cursor) -> list[Node]:
    return cursor.list_until("]", "type arguments", type_argument)


def type_argument(cursor: Cursor) -> Node:
    at = cursor.here()
    value = literals.number(cursor) if cursor.kind() in ("integer", "float") else type_reference(cursor)
    return Node("TypeArgument", at, value=value)


def lifetime(cursor: Cursor) -> str:
    cursor.advance()
    return f"@{cursor.word('lifetime name after @').lexeme}"


def lifetime_type(cursor: Cursor) -> Node:
    at = cursor.here()
    name = lifetime(cursor)
    return placed("TypeRef", at, name=Node("QualifiedName", at, parts=[name]), arguments=[], length=len(name))


def signature(cursor: Cursor, tag: str, what: str) -> Node:
    """`fn` or `proc`, its parameters and its return type."""
    keyword = cursor.advance()
    cursor.expect("(", f"expected '(' after {keyword.lexeme}")
    params = cursor.list_until(")", what, signature_parameter)
    cursor.expect("->", f"expected '->' after {what}")
    return Node(tag, keyword.at, params=params, return_type=type_reference(cursor))


def signature_parameter(cursor: Cursor) -> Node:
    node = named("Param", cursor.word("function type parameter name"))
    cursor.expect(":", "expected ':' after function type parameter name")
    node.type = type_reference(cursor)
    return node


def dyn_type(cursor: Cursor) -> Node:
    node = cursor.keyword_node("DynType")
    cursor.expect("[", "expected '[' after dyn")
    node.interface = interface_name(cursor)
    cursor.close("]", "interface name")
    node.nullable = cursor.accept("?")
    return node


def interface_name(cursor: Cursor) -> Node:
    node = qualified_name(cursor)
    if cursor.accept("["):
        node.type_arguments = cursor.list_until("]", "type arguments", type_reference)
    return place(node, node.at)


def tuple_type(cursor: Cursor) -> Node:
    """A tuple, or one type in parentheses."""
    at = cursor.advance().at
    elements = cursor.several(type_reference)
    if len(elements) == 1:
        cursor.close(")", "type")
        return elements[0]
    cursor.close(")", "tuple type elements")
    return Node("TupleType", at, element_types=elements, nullable=cursor.accept("?"))


BY_FIRST_TOKEN: dict[str, Rule] = {
    "fn": lambda cursor: signature(cursor, "FunctionType", "function type parameters"),
    "proc": lambda cursor: signature(cursor, "ProcType", "proc type parameters"),
    "dyn": dyn_type,
    "(": tuple_type,
    "@": lifetime_type,
}
