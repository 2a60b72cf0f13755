# Files and their declarations.
import cursor
import parse_expressions as expressions
import parse_statements
import parse_types
import source
import strings
import tree

const TYPE_KEYWORDS: str = "struct enum opaque type union variant flags"
const OUTSIDE_CORE: str = "union variant flags interface extending attribute event foreign async when "
    "static_assert emit"

public function parse(tokens: tree.Node, module_name: str) -> tree.Node:
    cursor.begin(tokens)
    let node = tree.make("SourceFile", cursor.here())
    let imports = tree.set_list(node, "imports")
    let directives = tree.set_list(node, "directives")
    tree.set(node, "module_name", name_node(module_name, cursor.here()))
    let is_external = cursor.kind() == "external" and cursor.next_kind() == "newline"
    tree.set(node, "module_kind", tree.word(if is_external: ":raw-module" else: ":module"))
    if is_external:
        tree.copy(node, "line", cursor.advance())
        cursor.advance()
    note_type_names(tree.count(tokens))
    while cursor.accept("import"):
        tree.push(imports, import_declaration())
    while is_external and cursor.accept("include"):
        tree.push(directives, include_directive())
    let declarations = tree.set_list(node, "declarations")
    while cursor.kind() != "eof":
        tree.push(declarations, if is_external: external_declaration() else: ordinary_declaration())
    check_height(node, 0)
    return node

function name_node(name: str, at: tree.Position) -> tree.Node:
    let node = tree.make("QualifiedName", at)
    tree.set(node, "parts", tree.split(name, '.'))
    return node

## A type may be used above its declaration.
function note_type_names(token_count: int):
    for index in 1..token_count:
        if cursor.kind_at(index) == "identifier" and strings.is_one_of(cursor.kind_at(index - 1), TYPE_KEYWORDS):
            tree.set_flag(cursor.type_names, cursor.lexeme(cursor.token_at(index)), true)

## A long chain such as `a + b + ...` is parsed by a loop, but later phases recurse into it.
function check_height(node: tree.Node, depth: int):
    source.check_nesting("parse", depth, tree.at(node))
    let children = tree.children(node)
    for index in 0..tree.count(children):
        check_height(tree.item(children, index), depth + 1)

function import_declaration() -> tree.Node:
    let path = parse_types.qualified_name()
    let aliased = cursor.accept("as")
    let token = if aliased: cursor.name("import alias") else: cursor.token_at(cursor.index - 1)
    cursor.end_statement()
    let name = cursor.lexeme(token)
    tree.set_flag(cursor.type_names, name, true)
    tree.set_flag(cursor.import_names, name, true)
    let node = cursor.named("Import", token)
    tree.set(node, "path", path)
    tree.set_int(node, "length", strings.length(name))
    if aliased:
        tree.set_text(node, "alias_name", name)
    return node

function include_directive() -> tree.Node:
    let header = cursor.expect("string", "expected string literal after include")
    let node = tree.make("IncludeDirective", tree.at(header))
    tree.set(node, "value", tree.get(header, "literal"))
    cursor.end_statement()
    return node

function ordinary_declaration() -> tree.Node:
    let first = cursor.peek()
    let is_public = cursor.accept("public")
    if is_public and cursor.kind() == "external":
        cursor.error_at("public is not allowed on external declarations", first)
    let node = declaration(if is_public: "exportable declaration after public" else: "declaration")
    tree.set(node, "visibility", tree.word(if is_public: ":public" else: ":private"))
    return node

function external_declaration() -> tree.Node:
    let kind = cursor.kind()
    if kind == "link" or kind == "compiler_flag":
        cursor.unsupported(strings.concat(kind, " directive"))
    if strings.is_one_of(kind, "public function var"):
        cursor.error(strings.concat(kind, " is not allowed in external files"))
    if kind == "include":
        cursor.error("include directives must appear before external declarations")
    if kind == "import":
        cursor.error("imports must appear before external directives and declarations")
    return declaration("external declaration")

function declaration(expected: str) -> tree.Node:
    cursor.refuse("@", "attribute")
    if strings.is_one_of(cursor.kind(), OUTSIDE_CORE):
        cursor.unsupported(strings.concat(cursor.kind(), " declaration"))
    if cursor.accept("const"): return constant()
    if cursor.accept("var"): return variable()
    if cursor.accept("type"): return type_alias()
    if cursor.accept("opaque"): return opaque_declaration()
    if cursor.accept("struct"): return struct_declaration()
    if cursor.accept("enum"): return enum_declaration()
    if cursor.accept("function"): return function_definition()
    cursor.expect("external", strings.concat("expected ", expected))
    return external_function()

function constant() -> tree.Node:
    cursor.refuse("function", "const function")
    let node = cursor.named("ConstDecl", cursor.name("constant name"))
    cursor.refuse("->", "const block")
    cursor.expect(":", "expected ':' after constant name")
    tree.set(node, "type", parse_types.type_reference())
    cursor.expect("=", "expected '=' after constant type")
    tree.set(node, "value", expressions.expression())
    cursor.end_statement()
    return node

function variable() -> tree.Node:
    let node = cursor.named("VarDecl", cursor.name("variable name"))
    if cursor.accept(":"):
        tree.set(node, "type", parse_types.type_reference())
    if cursor.accept("="):
        tree.set(node, "value", expressions.expression())
    else if not tree.has(node, "type"):
        cursor.error_at("module variable without initializer requires a type", node)
    cursor.end_statement()
    return node

function type_alias() -> tree.Node:
    let node = cursor.named("TypeAliasDecl", cursor.name("type alias name"))
    cursor.expect("=", "expected '=' after type alias name")
    tree.set(node, "target", parse_types.type_reference())
    cursor.end_statement()
    return node

function opaque_declaration() -> tree.Node:
    let node = cursor.named("OpaqueDecl", cursor.name("opaque type name"))
    cursor.refuse("implements", "implements")
    if cursor.accept("="):
        tree.set(node, "c_name", tree.get(cursor.expect("cstring", "expected C string literal after '='"), "literal"))
    cursor.end_statement()
    return node

function struct_declaration() -> tree.Node:
    let node = cursor.named("StructDecl", cursor.name("struct name"))
    cursor.refuse("[", "generic struct")
    cursor.refuse("implements", "implements")
    cursor.refuse("=", "struct with a C name")
    cursor.open_block()
    let fields = tree.set_list(node, "fields")
    while cursor.in_block():
        cursor.refuse("@", "attribute")
        cursor.refuse("struct", "nested struct")
        if cursor.kind() == "public" and cursor.next_kind() != "event":
            cursor.error("public is only allowed on struct events")
        if cursor.kind() == "public" or cursor.kind() == "event":
            cursor.unsupported("event declaration")
        let field = cursor.named("Field", cursor.word("field name"))
        cursor.expect(":", "expected ':' after field name")
        tree.set(field, "type", parse_types.type_reference())
        cursor.end_statement()
        tree.push(fields, field)
    return node

function enum_declaration() -> tree.Node:
    let node = cursor.named("EnumDecl", cursor.name("declaration name"))
    cursor.expect(":", "expected ':' after declaration name")
    tree.set(node, "backing_type", if cursor.kind() == "newline": implied_int(node) else: parse_types.type_reference())
    cursor.accept("newline")
    cursor.expect("indent", "expected indented declaration body")
    let members = tree.set_list(node, "members")
    while cursor.in_block():
        let member = cursor.named("EnumMember", cursor.word("member name"))
        if cursor.accept("="):
            tree.set(member, "value", expressions.expression())
        cursor.end_statement()
        tree.push(members, member)
    return node

## mtc gives the implied type the length of the enum's name, plus one, as its column.
function implied_int(owner: tree.Node) -> tree.Node:
    let node = tree.placed("TypeRef", tree.at(owner))
    tree.set(node, "name", name_node("int", tree.at(owner)))
    tree.set_int(node, "column", strings.length(tree.text(owner, "name")) + 1)
    return node

function parameters(owner: tree.Node, tag: str):
    cursor.refuse("[", "generic function")
    cursor.expect("(", "expected '('")
    let params = tree.set_list(owner, "params")
    while cursor.kind() != ")":
        if tag == "ForeignParam" and cursor.accept("..."):
            tree.set_flag(owner, "variadic", true)
            break
        tree.push(params, parameter(tag))
        if not cursor.accept(","):
            break
    cursor.close(")", "parameters")

function parameter(tag: str) -> tree.Node:
    if strings.is_one_of(cursor.kind(), "in out inout consuming") and cursor.next_kind() != ":":
        cursor.unsupported("parameter mode")
    let name = cursor.name("parameter name")
    if not cursor.accept(":"):
        cursor.error_at("expected ':' and parameter type", name)
    let node = if tag == "Param": tree.placed(tag, tree.at(name)) else: tree.make(tag, tree.at(name))
    tree.set_text(node, "name", cursor.lexeme(name))
    tree.set(node, "type", parse_types.type_reference())
    cursor.refuse("=", "default argument")
    cursor.refuse("as", "boundary type")
    return node

function function_definition() -> tree.Node:
    let node = cursor.named("FunctionDef", cursor.name("function name"))
    parameters(node, "Param")
    if cursor.accept("->"):
        tree.set(node, "return_type", parse_types.type_reference())
    tree.set(node, "body", parse_statements.block())
    return node

function external_function() -> tree.Node:
    cursor.expect("function", "expected function after external")
    let node = cursor.named("ExternFunctionDecl", cursor.name("function name"))
    tree.set(node, "column", tree.nil())
    parameters(node, "ForeignParam")
    cursor.expect("->", "expected '->' before external function return type")
    tree.set(node, "return_type", parse_types.type_reference())
    cursor.refuse("=", "external function mapping")
    cursor.end_statement()
    return node
