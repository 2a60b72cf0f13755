"""Files and their declarations."""

from phasediff_oracles.milktea.stage0.cursor import Cursor, error_at
from phasediff_oracles.milktea.stage0.parse_expressions import expression
from phasediff_oracles.milktea.stage0.parse_statements import block
from phasediff_oracles.milktea.stage0.parse_types import qualified_name, type_reference
from phasediff_oracles.milktea.stage0.source import check_nesting
from phasediff_oracles.milktea.stage0.tree import Node, Word, children, placed
from phasediff_oracles.milktea.stage0.vocabulary import words

TYPE_KEYWORDS = words("struct enum opaque type union variant flags")
OUTSIDE_CORE = words(
    "union variant flags interface extending attribute event foreign async when static_assert emit"
)


def parse(tokens: list[Node], module_name: str) -> Node:
    cursor = Cursor(tokens)
    node = Node("SourceFile", cursor.peek().at, module_kind=Word(":module"), imports=[], directives=[])
    node.module_name = Node("QualifiedName", node.at, parts=module_name.split("."))
    external = cursor.kind() == "external" and cursor.kind(1) == "newline"
    if external:
        node.module_kind = Word(":raw-module")
        node.line = cursor.advance().line
        cursor.advance()
    note_type_names(cursor)
    while cursor.accept("import"):
        node.imports.append(import_declaration(cursor))
    while external and cursor.accept("include"):
        header = cursor.expect("string", "expected string literal after include")
        node.directives.append(Node("IncludeDirective", header.at, value=header.literal))
        cursor.end_statement()
    node.declarations = []
    while cursor.kind() != "eof":
        node.declarations.append(external_declaration(cursor) if external else ordinary_declaration(cursor))
    check_height(node, 0)
    return node


def note_type_names(cursor: Cursor) -> None:
    """A type may be used above its declaration."""
    for index, token in enumerate(cursor.tokens):
        if token.kind in TYPE_KEYWORDS and cursor.kind_at(index + 1) == "identifier":
            cursor.type_names.add(cursor.tokens[index + 1].lexeme)


def check_height(node: Node, depth: int) -> None:
    """A long chain such as `a + b + ...` is parsed by a loop, but later phases recurse into it."""
    check_nesting("parse", depth, node.at)
    for child in children(node):
        check_height(child, depth + 1)


def import_declaration(cursor: Cursor) -> Node:
    path = qualified_name(cursor)
    aliased = cursor.accept("as")
    name = cursor.name("import alias") if aliased else cursor.token_at(cursor.index - 1)
    cursor.end_statement()
    cursor.type_names.add(name.lexeme)
    cursor.import_names.add(name.lexeme)
    alias = name.lexeme if aliased else None
    return placed("Import", name.at, path=path, alias_name=alias, name=name.lexeme, length=len(name.lexeme))


def ordinary_declaration(cursor: Cursor) -> Node:
    first = cursor.peek()
    public = cursor.accept("public")
    if public and cursor.kind() == "external":
        raise error_at("public is not allowed on external declarations", first)
    node = declaration(cursor, "exportable declaration after public" if public else "declaration")
    node.visibility = Word(":public" if public else ":private")
    return node


def external_declaration(cursor: Cursor) -> Node:
    kind = cursor.kind()
    if kind in ("link", "compiler_flag"):
        raise cursor.unsupported(f"{kind} directive")
    if kind in ("public", "function", "var"):
        raise cursor.error(f"{kind} is not allowed in external files")
    if kind == "include":
        raise cursor.error("include directives must appear before external declarations")
    if kind == "import":
        raise cursor.error("imports must appear before external directives and declarations")
    return declaration(cursor, "external declaration")


def declaration(cursor: Cursor, expected: str) -> Node:
    kind = cursor.kind()
    cursor.refuse("@", "attribute")
    if kind in OUTSIDE_CORE:
        raise cursor.unsupported(f"{kind} declaration")
    if kind not in BY_KEYWORD:
        raise cursor.error(f"expected {expected}")
    cursor.advance()
    return BY_KEYWORD[kind](cursor)


def named(tag: str, name: Node) -> Node:
    return placed(tag, name.at, name=name.lexeme)


def constant(cursor: Cursor) -> Node:
    cursor.refuse("function", "const function")
    node = named("ConstDecl", cursor.name("constant name"))
    cursor.refuse("->", "const block")
    cursor.expect(":", "expected ':' after constant name")
    node.type = type_reference(cursor)
    cursor.expect("=", "expected '=' after constant type")
    node.value = expression(cursor)
    cursor.end_statement()
    return node


def variable(cursor: Cursor) -> Node:
    node = named("VarDecl", cursor.name("variable name"))
    if cursor.accept(":"):
        node.type = type_reference(cursor)
    if cursor.accept("="):
        node.value = expression(cursor)
    elif node.type is None:
        raise error_at("module variable without initializer requires a type", node)
    cursor.end_statement()
    return node


def type_alias(cursor: Cursor) -> Node:
    node = named("TypeAliasDecl", cursor.name("type alias name"))
    cursor.expect("=", "expected '=' after type alias name")
    node.target = type_reference(cursor)
    cursor.end_statement()
    return node


def opaque(cursor: Cursor) -> Node:
    node = named("OpaqueDecl", cursor.name("opaque type name"))
    cursor.refuse("implements", "implements")
    if cursor.accept("="):
        node.c_name = cursor.expect("cstring", "expected C string literal after '='").literal
    cursor.end_statement()
    return node


def struct(cursor: Cursor) -> Node:
    node = named("StructDecl", cursor.name("struct name"))
    cursor.refuse("[", "generic struct")
    cursor.refuse("implements", "implements")
    cursor.refuse("=", "struct with a C name")
    cursor.open_block()
    node.fields = []
    while cursor.in_block():
        cursor.refuse("@", "attribute")
        cursor.refuse("struct", "nested struct")
        if cursor.kind() == "public" and cursor.kind(1) != "event":
            raise cursor.error("public is only allowed on struct events")
        if cursor.kind() in ("public", "event"):
            raise cursor.unsupported("event declaration")
        field = named("Field", cursor.word("field name"))
        cursor.expect(":", "expected ':' after field name")
        field.type = type_reference(cursor)
        cursor.end_statement()
        node.fields.append(field)
    return node


def enum(cursor: Cursor) -> Node:
    node = named("EnumDecl", cursor.name("declaration name"))
    cursor.expect(":", "expected ':' after declaration name")
    if cursor.kind() == "newline":
        # mtc gives the implied type the length of the enum's name, plus one, as its column.
        name = Node("QualifiedName", node.at, parts=["int"])
        node.backing_type = Node("TypeRef", node.at, name=name, arguments=[], line=node.line)
        node.backing_type.column = len(node.name) + 1
    else:
        node.backing_type = type_reference(cursor)
    cursor.accept("newline")
    cursor.expect("indent", "expected indented declaration body")
    node.members = []
    while cursor.in_block():
        member = named("EnumMember", cursor.word("member name"))
        if cursor.accept("="):
            member.value = expression(cursor)
        cursor.end_statement()
        node.members.append(member)
    return node


def parameters(cursor: Cursor, function: Node, tag: str) -> None:
    cursor.refuse("[", "generic function")
    cursor.expect("(", "expected '('")
    function.params = []
    while cursor.kind() != ")":
        if tag == "ForeignParam" and cursor.accept("..."):
            function.variadic = True
            break
        if cursor.kind() in ("in", "out", "inout", "consuming") and cursor.kind(1) != ":":
            raise cursor.unsupported("parameter mode")
        name = cursor.name("parameter name")
        if not cursor.accept(":"):
            raise error_at("expected ':' and parameter type", name)
        parameter = named(tag, name) if tag == "Param" else Node(tag, name.at, name=name.lexeme)
        parameter.type = type_reference(cursor)
        cursor.refuse("=", "default argument")
        cursor.refuse("as", "boundary type")
        function.params.append(parameter)
        if not cursor.accept(","):
            break
    cursor.close(")", "parameters")


def function(cursor: Cursor) -> Node:
    node = named("FunctionDef", cursor.name("function name"))
    parameters(cursor, node, "Param")
    if cursor.accept("->"):
        node.return_type = type_reference(cursor)
    node.body = block(cursor)
    return node


def external_function(cursor: Cursor) -> Node:
    cursor.expect("function", "expected function after external")
    name = cursor.name("function name")
    node = Node("ExternFunctionDecl", name.at, name=name.lexeme, line=name.line)
    parameters(cursor, node, "ForeignParam")
    cursor.expect("->", "expected '->' before external function return type")
    node.return_type = type_reference(cursor)
    cursor.refuse("=", "external function mapping")
    cursor.end_statement()
    return node


BY_KEYWORD = {
    "const": constant,
    "var": variable,
    "type": type_alias,
    "opaque": opaque,
    "struct": struct,
    "enum": enum,
    "function": function,
    "external": external_function,
}
