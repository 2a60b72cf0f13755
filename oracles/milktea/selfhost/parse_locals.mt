# `let` and `var` inside a function.
import cursor
import parse_expressions as expressions
import parse_statements
import parse_types
import strings
import tree

public function local_declaration() -> tree.Node:
    let keyword = cursor.advance()
    let after_name = cursor.kind() == "identifier" and strings.is_one_of(cursor.next_kind(), "( .")
    let node = if after_name or cursor.kind() == "(": destructuring(keyword) else: single_local()
    tree.copy_as(node, "kind", keyword, "type")
    return node

public function annotation(node: tree.Node):
    if cursor.accept(":"):
        tree.set(node, "type", parse_types.type_reference())

function single_local() -> tree.Node:
    let node = cursor.named("LocalDecl", cursor.name("local variable name"))
    annotation(node)
    if cursor.accept("="):
        tree.set(node, "value", expressions.expression())
        if cursor.accept("else"):
            return guard(node)
    else if not tree.has(node, "type"):
        cursor.error_at("local declaration without initializer requires a type", node)
    cursor.end_statement_after(tree.get(node, "value"))
    return node

function guard(node: tree.Node) -> tree.Node:
    if cursor.accept("as"):
        tree.set(node, "else_binding", cursor.named("Identifier", cursor.name("error binding name after 'as'")))
    tree.set(node, "else_body", parse_statements.block())
    return node

function destructuring(keyword: tree.Node) -> tree.Node:
    let node = tree.placed("LocalDecl", tree.at(keyword))
    if cursor.kind() != "(":
        tree.set(node, "destructure_type_name", destructured_type())
    cursor.expect("(", "expected '(' after type name in destructure pattern")
    let names = tree.set_list(node, "destructure_bindings")
    while tree.count(names) == 0 or cursor.accept(","):
        tree.push(names, tree.get(cursor.name("binding name in destructure pattern"), "lexeme"))
    cursor.close(")", "destructure pattern")
    annotation(node)
    cursor.expect("=", "expected '=' after destructure pattern")
    tree.set(node, "value", expressions.expression())
    cursor.end_statement()
    return node

## One name, or a list of the parts of a dotted one.
function destructured_type() -> tree.Node:
    let parts = tree.list_of(tree.get(cursor.advance(), "lexeme"))
    while cursor.accept("."):
        tree.push(parts, tree.get(cursor.name("type name after '.' in destructure pattern"), "lexeme"))
    return if tree.count(parts) == 1: tree.last(parts) else: parts
