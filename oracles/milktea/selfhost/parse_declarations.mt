# What may stand before a declaration, and the declarations of values.
import cursor
import parse_attributes as attributes
import parse_data as data
import parse_expressions as expressions
import parse_functions as functions
import parse_locals
import parse_matches as matches
import parse_methods as methods
import parse_statements
import parse_types
import strings
import tree

const WITHOUT_ATTRIBUTES: str = "attribute extending interface opaque static_assert type var when"

public function visibility() -> tree.Node:
    return tree.word(if cursor.accept("public"): ":public" else: ":private")

public function declaration() -> tree.Node:
    let applied = attributes.applications()
    let first = cursor.peek()
    let shown = visibility()
    let is_public = cursor.kind_of(first) == "public"
    let kind = cursor.kind()
    if tree.count(applied) > 0 and strings.is_one_of(kind, WITHOUT_ATTRIBUTES):
        refuse_attributes(strings.concat(kind, " declarations"))
    if is_public and never_public(kind) != "":
        cursor.error_at(strings.concat("public is not allowed on ", never_public(kind)), first)
    if kind == "editable" or kind == "static":
        if tree.count(applied) > 0:
            cursor.error("attributes are not allowed on standalone method declarations")
        cursor.error(strings.concat(kind, " function is only allowed inside extending blocks"))
    let node = by_keyword(if is_public: "exportable declaration after public" else: "declaration")
    tree.set(node, "visibility", shown)
    return attributes.attach(node, applied)

## mtc reports this after the keyword, unless that is `when`.
public function refuse_attributes(what: str):
    let token = cursor.token(if cursor.kind() == "when": 0 else: 1)
    cursor.error_at(strings.concat("attributes are not allowed on ", what), token)

function never_public(kind: str) -> str:
    if kind == "extending": return "extending blocks"
    if kind == "external": return "external declarations"
    return if kind == "static_assert" or kind == "when": kind else: ""

public function by_keyword(expected: str) -> tree.Node:
    if strings.is_one_of(cursor.lexeme(cursor.peek()), "packed align"):
        cursor.error("layout modifiers must use attributes like @[packed] or @[align(...)]")
    if cursor.kind() == "static_assert": return assertion()
    if cursor.kind() == "when": return conditional_declarations()
    if cursor.accept("const"): return if cursor.kind() == "function": functions.marked_definition("const") else: constant()
    if cursor.accept("var"): return variable()
    if cursor.accept("type"): return type_alias()
    if cursor.accept("attribute"): return attributes.attribute_declaration()
    if cursor.accept("opaque"): return data.opaque_declaration()
    if cursor.accept("struct"): return data.struct_declaration()
    if cursor.accept("union"): return data.union_declaration()
    if cursor.accept("variant"): return data.variant_declaration()
    if cursor.accept("enum"): return data.enumeration("EnumDecl")
    if cursor.accept("flags"): return data.enumeration("FlagsDecl")
    if cursor.accept("event"): return data.event_declaration()
    if cursor.accept("interface"): return methods.interface_declaration()
    if cursor.accept("extending"): return methods.extending_block()
    if cursor.accept("function"): return functions.definition("FunctionDef")
    if cursor.accept("async"): return functions.marked_definition("async")
    if cursor.accept("foreign"): return functions.boundary_function("ForeignFunctionDecl", "foreign")
    cursor.expect("external", strings.concat("expected ", expected))
    return functions.boundary_function("ExternFunctionDecl", "external")

function constant() -> tree.Node:
    let node = cursor.named("ConstDecl", cursor.name("constant name"))
    if cursor.accept("->"):
        tree.set(node, "type", parse_types.type_reference())
        tree.set(node, "block_body", parse_statements.block())
        return node
    cursor.expect(":", "expected ':' after constant name")
    tree.set(node, "type", parse_types.type_reference())
    cursor.expect("=", "expected '=' after constant type")
    tree.set(node, "value", expressions.expression())
    cursor.end_statement()
    return node

function variable() -> tree.Node:
    let node = cursor.named("VarDecl", cursor.name("variable name"))
    parse_locals.annotation(node)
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

public function assertion() -> tree.Node:
    let node = tree.make("StaticAssert", cursor.here())
    tree.copy(node, "line", cursor.advance())
    cursor.expect("(", "expected '(' after static_assert")
    tree.set(node, "condition", expressions.expression())
    cursor.expect(",", "expected ',' after static_assert condition")
    tree.set(node, "message", expressions.expression())
    cursor.close(")", "static_assert message")
    cursor.end_statement()
    return node

## mtc places a missing binding where it placed the one before, or else at the end of the first branch.
function conditional_declarations() -> tree.Node:
    cursor.descend()
    let node = cursor.keyword_node("WhenStmt")
    tree.set(node, "discriminant", expressions.expression())
    var last_binding = tree.nil()
    cursor.open_block()
    while cursor.in_block():
        let branch = matches.arm("WhenBranch", expressions.expression())
        let name = matches.binding()
        tree.copy_as(branch, "binding_name", name, "lexeme")
        cursor.open_block()
        while cursor.in_block():
            tree.push_to(branch, "body", declaration())
        if tree.exists(name):
            last_binding = name
        else if tree.is_nil(last_binding):
            last_binding = cursor.previous()
        matches.place_binding(branch, last_binding)
        tree.push_to(node, "branches", branch)
    matches.refuse_bare_else()
    cursor.ascend()
    return node
