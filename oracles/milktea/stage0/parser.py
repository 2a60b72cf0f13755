"""Files: their imports, and what an external file may hold."""

from phasediff_oracles.milktea.stage0 import parse_attributes as attributes
from phasediff_oracles.milktea.stage0 import parse_declarations as declarations
from phasediff_oracles.milktea.stage0 import parse_matches as matches
from phasediff_oracles.milktea.stage0 import parse_types
from phasediff_oracles.milktea.stage0.cursor import Cursor, named
from phasediff_oracles.milktea.stage0.known_names import KnownNames
from phasediff_oracles.milktea.stage0.source import check_nesting
from phasediff_oracles.milktea.stage0.tree import Node, Word, children
from phasediff_oracles.milktea.stage0.vocabulary import words

DIRECTIVES = {
    "include": "IncludeDirective",
    "link": "LinkDirective",
    "compiler_flag": "CompilerFlagDirective",
}
NOT_EXTERNAL = words("attribute event extending foreign function interface public static_assert var variant")
EXTERNAL_WITHOUT_ATTRIBUTES = words("attribute const enum event external flags opaque public type union when")


def parse(tokens: list[Node], module_name: str) -> Node:
    cursor = Cursor(tokens, KnownNames(tokens))
    node = Node("SourceFile", cursor.here(), imports=[], directives=[], declarations=[])
    node.module_name = Node("QualifiedName", node.at, parts=module_name.split("."))
    external = cursor.kind() == "external" and cursor.kind(1) == "newline"
    node.module_kind = Word(":raw-module" if external else ":module")
    if external:
        node.line = cursor.advance().line
        cursor.advance()
    while cursor.accept("import"):
        node.imports.append(import_declaration(cursor))
    while external and cursor.kind() in DIRECTIVES:
        node.directives.append(directive(cursor))
    while cursor.kind() != "eof":
        node.declarations.append(
            external_declaration(cursor) if external else declarations.declaration(cursor)
        )
    check_height(node, 0)
    return node


def check_height(node: Node, depth: int) -> None:
    """A long chain such as `a + b + ...` is parsed by a loop, but later phases recurse into it."""
    check_nesting("parse", depth, node.at)
    for child in children(node):
        check_height(child, depth + 1)


def import_declaration(cursor: Cursor) -> Node:
    path = parse_types.qualified_name(cursor)
    aliased = cursor.accept("as")
    node = named("Import", cursor.name("import alias") if aliased else cursor.previous())
    cursor.end_statement()
    node.path, node.length = path, len(node.name)
    node.alias_name = node.name if aliased else None
    return node


def directive(cursor: Cursor) -> Node:
    keyword = cursor.advance().kind
    text = cursor.expect("string", f"expected string literal after {keyword}")
    cursor.end_statement()
    return Node(DIRECTIVES[keyword], text.at, value=text.literal)


def external_declaration(cursor: Cursor) -> Node:
    applied = attributes.applications(cursor)
    kind = cursor.kind()
    if applied and kind in EXTERNAL_WITHOUT_ATTRIBUTES:
        raise declarations.misplaced_attributes(cursor, "this declaration")
    if kind == "async" or (kind == "const" and cursor.kind(1) == "function"):
        raise cursor.error(f"{kind} function is not allowed in external files")
    if kind in NOT_EXTERNAL:
        raise cursor.error(f"{kind} is not allowed in external files")
    if kind in DIRECTIVES:
        raise cursor.error(f"{kind} directives must appear before external declarations")
    if kind == "module":
        raise cursor.error("module headers are not allowed in external files")
    if kind == "import":
        raise cursor.error("imports must appear before external directives and declarations")
    if kind == "when":
        return matches.when_statement(cursor)
    return attributes.attach(declarations.by_keyword(cursor, "external declaration"), applied)
