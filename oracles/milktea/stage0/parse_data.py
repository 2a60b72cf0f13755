"""The declarations of data: structs, events, unions, variants, enums, flags and opaque types."""

from phasediff_oracles.milktea.stage0 import parse_attributes as attributes
from phasediff_oracles.milktea.stage0 import parse_declarations as declarations
from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_functions as functions
from phasediff_oracles.milktea.stage0 import parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, named, named_only
from phasediff_oracles.milktea.stage0.tree import Node, place, placed


def implemented(cursor: Cursor) -> list[Node]:
    return cursor.several(parse_types.interface_name) if cursor.accept("implements") else []


def c_name(cursor: Cursor) -> str | None:
    return (
        cursor.expect("cstring", "expected C string literal after '='").literal
        if cursor.accept("=")
        else None
    )


def field(cursor: Cursor) -> Node:
    node = named_only("Field", cursor.word("field name"))
    cursor.expect(":", "expected ':' after field name")
    node.type = parse_types.type_reference(cursor)
    return node


def field_line(cursor: Cursor) -> Node:
    node = field(cursor)
    cursor.end_statement()
    return node


def opaque_declaration(cursor: Cursor) -> Node:
    node = named("OpaqueDecl", cursor.name("opaque type name"))
    node.implements = implemented(cursor)
    node.c_name = c_name(cursor)
    cursor.end_statement()
    return node


def struct_declaration(cursor: Cursor) -> Node:
    cursor.descend()
    node = named("StructDecl", cursor.name("struct name"))
    given = cursor.list_until("]", "struct parameters", struct_parameter) if cursor.accept("[") else []
    node.type_params = [item for item in given if item.tag != "Lifetime"]
    node.lifetime_params = [item.name for item in given if item.tag == "Lifetime"]
    node.implements = implemented(cursor)
    node.c_name = c_name(cursor)
    cursor.open_block()
    members = cursor.lines(struct_member)
    node.fields = [member for member in members if member.tag == "Field"]
    node.events = [member for member in members if member.tag == "EventDecl"]
    node.nested_types = [member for member in members if member.tag == "StructDecl"]
    cursor.ascend()
    return node


def struct_parameter(cursor: Cursor) -> Node:
    if cursor.kind() == "@":
        return Node("Lifetime", name=parse_types.lifetime(cursor))
    return functions.type_parameter(cursor)


def struct_member(cursor: Cursor) -> Node:
    applied = attributes.applications(cursor)
    if cursor.kind() == "public" and cursor.kind(1) not in ("event", "struct"):
        raise cursor.error("public is only allowed on struct events")
    visibility = declarations.visibility(cursor)
    if cursor.accept("event"):
        node = event_declaration(cursor)
    elif cursor.accept("struct"):
        node = struct_declaration(cursor)
    else:
        node = field_line(cursor)
        place(node, node.at)
    node.visibility = visibility
    return attributes.attach(node, applied)


def event_declaration(cursor: Cursor) -> Node:
    node = named("EventDecl", cursor.name("event name"))
    cursor.expect("[", "expected '[' after event name")
    node.capacity = cursor.expect("integer", "expected positive integer capacity").literal
    cursor.close("]", "event capacity")
    if cursor.accept("("):
        node.payload_type = parse_types.type_reference(cursor)
        cursor.close(")", "event payload type")
    cursor.end_statement()
    return node


def union_declaration(cursor: Cursor) -> Node:
    node = named("UnionDecl", cursor.name("union name"))
    node.c_name = c_name(cursor)
    cursor.open_block()
    node.fields = cursor.lines(field_line)
    return node


def variant_declaration(cursor: Cursor) -> Node:
    node = named("VariantDecl", cursor.name("variant name"))
    node.type_params = functions.type_parameters(cursor)
    cursor.open_block()
    node.arms = cursor.lines(variant_arm)
    return node


def variant_arm(cursor: Cursor) -> Node:
    node = named_only("VariantArm", cursor.word("variant arm name"))
    node.fields = cursor.list_until(")", "variant arm fields", field) if cursor.accept("(") else []
    cursor.end_statement()
    return node


def enumeration(cursor: Cursor) -> Node:
    """An enum, or flags."""
    tag = "EnumDecl" if cursor.previous().kind == "enum" else "FlagsDecl"
    node = named(tag, cursor.name("declaration name"))
    cursor.expect(":", "expected ':' after declaration name")
    node.backing_type = (
        implied_int(node) if cursor.kind() == "newline" else parse_types.type_reference(cursor)
    )
    cursor.skip_newlines()
    cursor.expect("indent", "expected indented declaration body")
    node.members = cursor.lines(enum_member)
    return node


def enum_member(cursor: Cursor) -> Node:
    node = named("EnumMember", cursor.word("member name"))
    if cursor.accept("="):
        node.value = expressions.expression(cursor)
    cursor.end_statement()
    return node


def implied_int(owner: Node) -> Node:
    """mtc gives the implied type the length of the enum's name, plus one, as its column."""
    node = placed("TypeRef", owner.at, name=Node("QualifiedName", owner.at, parts=["int"]), arguments=[])
    node.column = len(owner.name) + 1
    return node
