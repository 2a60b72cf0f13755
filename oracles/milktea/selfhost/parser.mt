# Files: their imports, and what an external file may hold.
import cursor
import known_names
import parse_attributes as attributes
import parse_declarations as declarations
import parse_matches as matches
import parse_types
import source
import strings
import tree

const DIRECTIVES: str = "include IncludeDirective link LinkDirective compiler_flag CompilerFlagDirective"
const NOT_EXTERNAL: str = "attribute event extending foreign function interface static_assert var variant"
const EXTERNAL_WITHOUT_ATTRIBUTES: str = "attribute const enum event external flags opaque public type union when"

public function parse(tokens: tree.Node, module_name: str) -> tree.Node:
    cursor.begin(tokens)
    known_names.collect(tokens)
    let node = tree.make("SourceFile", cursor.here())
    tree.set(node, "module_name", parse_types.name_node(tree.split(module_name, '.'), cursor.here()))
    let is_external = cursor.kind() == "external" and cursor.next_kind() == "newline"
    tree.set(node, "module_kind", tree.word(if is_external: ":raw-module" else: ":module"))
    if is_external:
        tree.copy(node, "line", cursor.advance())
        cursor.advance()
    while cursor.accept("import"):
        tree.push_to(node, "imports", import_declaration())
    while is_external and strings.lookup(cursor.kind(), DIRECTIVES) != "":
        tree.push_to(node, "directives", directive())
    while cursor.kind() != "eof":
        tree.push_to(node, "declarations", if is_external: external_declaration() else: declarations.declaration())
    check_height(node, 0)
    return node

## A long chain such as `a + b + ...` is parsed by a loop, but later phases recurse into it.
function check_height(node: tree.Node, depth: int):
    source.check_nesting("parse", depth, tree.at(node))
    let children = tree.children(node)
    for index in 0..tree.count(children):
        check_height(tree.item(children, index), depth + 1)

function import_declaration() -> tree.Node:
    let path = parse_types.qualified_name("identifier")
    let aliased = cursor.accept("as")
    let token = if aliased: cursor.name("import alias") else: cursor.previous()
    cursor.end_statement()
    let name = cursor.lexeme(token)
    let node = cursor.named("Import", token)
    tree.set(node, "path", path)
    tree.set_int(node, "length", strings.length(name))
    if aliased:
        tree.set_text(node, "alias_name", name)
    return node

function directive() -> tree.Node:
    let keyword = cursor.kind_of(cursor.advance())
    let text = cursor.expect("string", strings.concat("expected string literal after ", keyword))
    cursor.end_statement()
    return tree.holding(strings.lookup(keyword, DIRECTIVES), tree.at(text), "value", tree.get(text, "literal"))

function external_declaration() -> tree.Node:
    let applied = attributes.applications()
    let kind = cursor.kind()
    if tree.count(applied) > 0 and strings.is_one_of(kind, EXTERNAL_WITHOUT_ATTRIBUTES):
        declarations.refuse_attributes("this declaration")
    if kind == "async" or (kind == "const" and cursor.next_kind() == "function"):
        cursor.error(strings.concat(kind, " function is not allowed in external files"))
    if kind == "public" or strings.is_one_of(kind, NOT_EXTERNAL):
        cursor.error(strings.concat(kind, " is not allowed in external files"))
    if strings.lookup(kind, DIRECTIVES) != "":
        cursor.error(strings.concat(kind, " directives must appear before external declarations"))
    if kind == "module":
        cursor.error("module headers are not allowed in external files")
    if kind == "import":
        cursor.error("imports must appear before external directives and declarations")
    if kind == "when":
        return matches.when_statement()
    return attributes.attach(declarations.by_keyword("external declaration"), applied)
