"""Interfaces and `extending` blocks, and the methods in them."""

from collections.abc import Iterator

from phasediff_oracles.milktea.stage0 import parse_attributes as attributes
from phasediff_oracles.milktea.stage0 import parse_declarations as declarations
from phasediff_oracles.milktea.stage0 import parse_functions as functions
from phasediff_oracles.milktea.stage0 import parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, ParseError, named
from phasediff_oracles.milktea.stage0.tree import Node, children


def interface_declaration(cursor: Cursor) -> Node:
    node = named("InterfaceDecl", cursor.name("interface name"))
    node.type_params = functions.type_parameters(cursor)
    cursor.open_block()
    node.methods = cursor.lines(lambda cursor: method(cursor, in_interface=True))
    return node


def extending_block(cursor: Cursor) -> Node:
    node = Node("ExtendingBlock", cursor.here(), line=cursor.previous().line)
    node.type_name = parse_types.type_reference(cursor)
    node.column = node.type_name.column
    if node.type_name.tag != "TypeRef":
        raise ParseError("only a named type can be extended", node.type_name)
    with cursor.names.with_parameters(plain_names(node.type_name.arguments)):
        cursor.open_block()
        node.methods = cursor.lines(lambda cursor: method(cursor, in_interface=False))
    return node


def plain_names(nodes: list[Node]) -> Iterator[str]:
    """The plain names among a type's arguments are its parameters. mtc does not look in tuples or `dyn`."""
    for node in nodes:
        if node.tag == "TypeRef" and len(node.name.parts) == 1 and not node.arguments and not node.nullable:
            yield node.name.parts[0]
        if node.tag not in ("TupleType", "DynType"):
            yield from plain_names(children(node))


def method(cursor: Cursor, in_interface: bool) -> Node:
    applied = attributes.applications(cursor)
    first = cursor.peek()
    marks = {
        "visibility": declarations.visibility(cursor),
        "async": cursor.accept("async"),
        "kind": cursor.advance().type if cursor.kind() in ("editable", "static") else None,
    }
    if not cursor.accept("identifier"):  # mtc takes any name for the keyword.
        cursor.expect("function", "expected function declaration")
    if in_interface and first.kind == "public":
        cursor.name("function name")
        raise ParseError("public is not allowed on interface methods", first)
    node = required_method(cursor) if in_interface else functions.definition(cursor, "MethodDef")
    vars(node).update(marks)
    return attributes.attach(node, applied)


def required_method(cursor: Cursor) -> Node:
    node = functions.head(cursor, "InterfaceMethodDecl")
    if node.type_params:
        raise ParseError(f"interface method {node.name} cannot be generic", node)
    functions.signature(cursor, node)
    cursor.end_statement()
    return node
