"""What may stand before a declaration, and the declarations of values."""

from phasediff_oracles.milktea.stage0 import parse_attributes as attributes
from phasediff_oracles.milktea.stage0 import parse_data as data
from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_functions as functions
from phasediff_oracles.milktea.stage0 import parse_locals, parse_statements, parse_types
from phasediff_oracles.milktea.stage0 import parse_matches as matches
from phasediff_oracles.milktea.stage0 import parse_methods as methods
from phasediff_oracles.milktea.stage0.cursor import Cursor, ParseError, Rule, named
from phasediff_oracles.milktea.stage0.tree import Node, Word
from phasediff_oracles.milktea.stage0.vocabulary import words

WITHOUT_ATTRIBUTES = words("attribute extending interface opaque static_assert type var when")
NEVER_PUBLIC = {
    "extending": "extending blocks",
    "external": "external declarations",
    "static_assert": "static_assert",
    "when": "when",
}


def visibility(cursor: Cursor) -> Word:
    return Word(":public" if cursor.accept("public") else ":private")


def declaration(cursor: Cursor) -> Node:
    applied = attributes.applications(cursor)
    first = cursor.peek()
    shown = visibility(cursor)
    public = first.kind == "public"
    kind = cursor.kind()
    if applied and kind in WITHOUT_ATTRIBUTES:
        raise misplaced_attributes(cursor, f"{kind} declarations")
    if public and kind in NEVER_PUBLIC:
        raise ParseError(f"public is not allowed on {NEVER_PUBLIC[kind]}", first)
    if kind in ("editable", "static"):
        if applied:
            raise cursor.error("attributes are not allowed on standalone method declarations")
        raise cursor.error(f"{kind} function is only allowed inside extending blocks")
    node = by_keyword(cursor, "exportable declaration after public" if public else "declaration")
    node.visibility = shown
    return attributes.attach(node, applied)


def misplaced_attributes(cursor: Cursor, what: str) -> ParseError:
    """mtc reports this after the keyword, unless that is `when`."""
    return ParseError(
        f"attributes are not allowed on {what}", cursor.peek(0 if cursor.kind() == "when" else 1)
    )


def by_keyword(cursor: Cursor, expected: str) -> Node:
    if cursor.peek().lexeme in ("packed", "align"):
        raise cursor.error("layout modifiers must use attributes like @[packed] or @[align(...)]")
    if cursor.kind() == "static_assert":
        return assertion(cursor)
    if cursor.kind() == "when":
        return conditional_declarations(cursor)
    after_keyword: dict[str, Rule] = {
        "const": functions.marked_definition if cursor.kind(1) == "function" else constant,
        "var": variable,
        "type": type_alias,
        "attribute": attributes.attribute_declaration,
        "opaque": data.opaque_declaration,
        "struct": data.struct_declaration,
        "union": data.union_declaration,
        "variant": data.variant_declaration,
        "enum": data.enumeration,
        "flags": data.enumeration,
        "event": data.event_declaration,
        "interface": methods.interface_declaration,
        "extending": methods.extending_block,
        "function": functions.definition,
        "async": functions.marked_definition,
        "foreign": functions.boundary_function,
        "external": functions.boundary_function,
    }
    if cursor.kind() not in after_keyword:
        raise cursor.error(f"expected {expected}")
    return after_keyword[cursor.advance().kind](cursor)


def constant(cursor: Cursor) -> Node:
    node = named("ConstDecl", cursor.name("constant name"))
    if cursor.accept("->"):
        node.type = parse_types.type_reference(cursor)
        node.block_body = parse_statements.block(cursor)
        return node
    cursor.expect(":", "expected ':' after constant name")
    node.type = parse_types.type_reference(cursor)
    cursor.expect("=", "expected '=' after constant type")
    node.value = expressions.expression(cursor)
    cursor.end_statement()
    return node


def variable(cursor: Cursor) -> Node:
    node = named("VarDecl", cursor.name("variable name"))
    node.type = parse_locals.annotation(cursor)
    if cursor.accept("="):
        node.value = expressions.expression(cursor)
    elif node.type is None:
        raise ParseError("module variable without initializer requires a type", node)
    cursor.end_statement()
    return node


def type_alias(cursor: Cursor) -> Node:
    node = named("TypeAliasDecl", cursor.name("type alias name"))
    cursor.expect("=", "expected '=' after type alias name")
    node.target = parse_types.type_reference(cursor)
    cursor.end_statement()
    return node


def assertion(cursor: Cursor) -> Node:
    node = Node("StaticAssert", cursor.here(), line=cursor.advance().line)
    cursor.expect("(", "expected '(' after static_assert")
    node.condition = expressions.expression(cursor)
    cursor.expect(",", "expected ',' after static_assert condition")
    node.message = expressions.expression(cursor)
    cursor.close(")", "static_assert message")
    cursor.end_statement()
    return node


def conditional_declarations(cursor: Cursor) -> Node:
    """mtc places a missing binding where it placed the one before, or else at the end of the first branch."""
    cursor.descend()
    node = cursor.keyword_node("WhenStmt")
    node.discriminant = expressions.expression(cursor)
    node.branches = []
    last_binding = None
    cursor.open_block()
    while cursor.in_block():
        branch = matches.arm("WhenBranch", expressions.expression(cursor))
        name = matches.binding(cursor)
        branch.binding_name = name and name.lexeme
        cursor.open_block()
        branch.body = cursor.lines(declaration)
        last_binding = name or last_binding or cursor.previous()
        branch.binding_line, branch.binding_column = last_binding.line, last_binding.column
        node.branches.append(branch)
    matches.refuse_bare_else(cursor)
    cursor.ascend()
    return node
