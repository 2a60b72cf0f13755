# Blocks and simple statements.
import cursor
import parse_control as control
import parse_declarations as declarations
import parse_expressions as expressions
import parse_locals
import parse_matches as matches
import strings
import tree
import vocabulary

public function block() -> tree.Node:
    cursor.open_block()
    let statements = tree.list()
    while cursor.in_block():
        tree.push(statements, line_of_block())
    return statements

public function line_of_block() -> tree.Node:
    if cursor.accept("indent"):
        cursor.error("unexpected indentation in statement block")
    return statement()

public function statement() -> tree.Node:
    let kind = cursor.kind()
    let next = cursor.next_kind()
    if strings.is_one_of(kind, vocabulary.CONTINUING) or kind == "~":
        let advice = "end the previous line with it or wrap the expression in ( )"
        cursor.error(strings.fill2("operator '{}' cannot start a statement; {}", kind, advice))
    cursor.descend()
    defer: cursor.ascend()
    if kind == "let" or kind == "var": return parse_locals.local_declaration()
    if kind == "if": return control.if_statement()
    if kind == "while": return control.while_statement()
    if kind == "for": return control.for_statement()
    if kind == "parallel" and next == "for": return control.parallel_for()
    if kind == "parallel" and next == ":": return control.parallel_block()
    if kind == "inline" and strings.is_one_of(next, "for while match if"): return control.inline_statement()
    if kind == "match": return matches.match_statement()
    if kind == "when": return matches.when_statement()
    if kind == "unsafe": return unsafe_statement()
    if kind == "defer": return defer_statement()
    if kind == "return": return return_statement()
    if kind == "gather": return gather_statement()
    if kind == "emit": return emit_statement()
    if kind == "static_assert": return declarations.assertion()
    if kind == "pass": return bare_statement("PassStmt")
    if kind == "break": return bare_statement("BreakStmt")
    if kind == "continue": return bare_statement("ContinueStmt")
    return assignment_or_expression()

function unsafe_statement() -> tree.Node:
    let node = cursor.keyword_node("UnsafeStmt")
    if cursor.kind() == ":" and cursor.next_kind() == "newline":
        tree.set(node, "body", block())
        return node
    cursor.expect(":", "expected ':' after unsafe")
    let only = statement()
    if tree.is_a(only, "LocalDecl"):
        cursor.error_at("inline unsafe local declarations must use expression form", node)
    tree.set(node, "body", tree.list_of(only))
    return node

function defer_statement() -> tree.Node:
    let node = cursor.keyword_node("DeferStmt")
    tree.set(node, "body", control.body())
    return node

function return_statement() -> tree.Node:
    let node = cursor.keyword_node("ReturnStmt")
    if cursor.kind() != "newline":
        tree.set(node, "value", expressions.expression())
    cursor.end_statement_after(tree.get(node, "value"))
    return node

function gather_statement() -> tree.Node:
    let node = tree.placed("GatherStmt", tree.at(cursor.advance()))
    tree.set(node, "handles", expressions.several())
    return node

function emit_statement() -> tree.Node:
    let node = tree.placed("EmitStmt", tree.at(cursor.advance()))
    tree.set(node, "declaration", declarations.declaration())
    return node

function bare_statement(tag: str) -> tree.Node:
    let node = cursor.keyword_node(tag)
    cursor.end_statement()
    return node

function assignment_or_expression() -> tree.Node:
    let first = cursor.peek()
    var value = expressions.expression()
    var node = tree.holding("ExpressionStmt", tree.at(first), "expression", value)
    if strings.is_one_of(cursor.kind(), vocabulary.ASSIGNING):
        node = expressions.operator_node("Assignment")
        tree.place(node, tree.at(node))
        tree.set(node, "target", value)
        value = expressions.expression()
        tree.set(node, "value", value)
    tree.copy(node, "line", first)
    cursor.end_statement_after(value)
    return node
