"""Functions of every kind, their parameters and their type parameters."""

from phasediff_oracles.milktea.stage0 import parse_expressions as expressions
from phasediff_oracles.milktea.stage0 import parse_statements, parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, ParseError, named, named_only
from phasediff_oracles.milktea.stage0.tree import Node


def type_parameters(cursor: Cursor) -> list[Node]:
    return cursor.list_until("]", "type parameters", type_parameter) if cursor.accept("[") else []


def type_parameter(cursor: Cursor) -> Node:
    node = named("TypeParam", cursor.word("type parameter name"))
    node.length = len(node.name)
    if cursor.accept(":"):
        node.tag, node.type = "ValueTypeParam", parse_types.type_reference(cursor)
    elif cursor.accept("implements"):
        names = cursor.several(parse_types.interface_name, "and")
        node.constraints = [Node("TypeParamConstraint", name.at, interface_ref=name) for name in names]
    return node


def parameters(cursor: Cursor) -> list[Node]:
    cursor.expect("(", "expected '('")
    return cursor.list_until(")", "parameters", parameter)


def parameter(cursor: Cursor) -> Node:
    node = typed(cursor, named("Param", cursor.name("parameter name")))
    if cursor.accept("="):
        node.default_value = expressions.expression(cursor)
    return node


def typed(cursor: Cursor, node: Node) -> Node:
    if not cursor.accept(":"):
        raise ParseError("expected ':' and parameter type", node)
    node.type = parse_types.type_reference(cursor)
    return node


def head(cursor: Cursor, tag: str) -> Node:
    node = named(tag, cursor.name("function name"))
    node.type_params = type_parameters(cursor)
    return node


def signature(cursor: Cursor, node: Node) -> None:
    node.params = parameters(cursor)
    if cursor.accept("->"):
        node.return_type = parse_types.type_reference(cursor)


def definition(cursor: Cursor, tag: str = "FunctionDef") -> Node:
    node = head(cursor, tag)
    with cursor.names.with_parameters(given.name for given in node.type_params):
        signature(cursor, node)
        node.body = parse_statements.block(cursor)
    return node


def marked_definition(cursor: Cursor) -> Node:
    """A function after `async` or `const`."""
    keyword = cursor.previous().kind
    cursor.expect("function", f"expected function after {keyword}")
    node = definition(cursor)
    setattr(node, keyword, True)
    return node


def boundary_function(cursor: Cursor) -> Node:
    """A function after `external` or `foreign`. Only the second must say what it maps to."""
    keyword = cursor.previous().kind
    cursor.expect("function", f"expected function after {keyword}")
    node = head(cursor, "ForeignFunctionDecl" if keyword == "foreign" else "ExternFunctionDecl")
    node.column = None
    with cursor.names.with_parameters(given.name for given in node.type_params):
        boundary_parameters(cursor, node)
        cursor.expect("->", f"expected '->' before {keyword} function return type")
        node.return_type = parse_types.type_reference(cursor)
        if keyword == "foreign" or cursor.kind() == "=":
            cursor.expect("=", "expected '=' before foreign function mapping")
            node.mapping = expressions.expression(cursor)
    cursor.end_statement()
    return node


def boundary_parameters(cursor: Cursor, owner: Node) -> None:
    cursor.expect("(", "expected '('")
    owner.params = []
    while (not owner.params or cursor.accept(",")) and cursor.kind() != ")":
        if cursor.accept("..."):
            owner.variadic = True
            break
        owner.params.append(boundary_parameter(cursor))
    cursor.close(")", "parameters")


def boundary_parameter(cursor: Cursor) -> Node:
    has_mode = cursor.kind() in ("in", "out", "inout", "consuming") and cursor.kind(1) == "identifier"
    mode = cursor.advance().type if has_mode else None
    node = typed(cursor, named_only("ForeignParam", cursor.name("parameter name")))
    node.mode = mode
    if cursor.accept("as"):
        node.boundary_type = parse_types.type_reference(cursor)
    return node
