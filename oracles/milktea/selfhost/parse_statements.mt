# Statements and blocks.
import cursor
import parse_expressions as expressions
import parse_types
import strings
import tree
import vocabulary

public function block() -> tree.Node:
    cursor.open_block()
    let statements = tree.list()
    while cursor.in_block():
        if cursor.accept("indent"):
            cursor.error("unexpected indentation in statement block")
        tree.push(statements, statement())
    return statements

function at_inline_body() -> bool:
    return cursor.kind() == ":" and cursor.next_kind() != "newline"

## A block, or one statement on the line of its header.
function body() -> tree.Node:
    if not at_inline_body():
        return block()
    cursor.advance()
    let was_inline = cursor.set_inline(true)
    let only = statement()
    cursor.set_inline(was_inline)
    return tree.list_of(only)

function statement() -> tree.Node:
    let kind = cursor.kind()
    if strings.is_one_of(kind, "when inline parallel gather emit static_assert"):
        cursor.unsupported(strings.concat(kind, " statement"))
    if strings.is_one_of(kind, vocabulary.CONTINUING) or kind == "~":
        let advice = "end the previous line with it or wrap the expression in ( )"
        cursor.error(strings.fill2("operator '{}' cannot start a statement; {}", kind, advice))
    cursor.descend()
    defer: cursor.ascend()
    if kind == "let" or kind == "var": return local_declaration()
    if kind == "if": return if_statement()
    if kind == "while": return conditional_body("WhileStmt")
    if kind == "for": return for_statement()
    if kind == "match": return match_statement()
    if kind == "unsafe": return unsafe_statement()
    if kind == "defer": return defer_statement()
    if kind == "return": return return_statement()
    if kind == "pass": return bare_statement("PassStmt")
    if kind == "break": return bare_statement("BreakStmt")
    if kind == "continue": return bare_statement("ContinueStmt")
    return assignment_or_expression()

function keyword_node(tag: str) -> tree.Node:
    let keyword = cursor.advance()
    let node = tree.placed(tag, tree.at(keyword))
    tree.set_int(node, "length", strings.length(cursor.lexeme(keyword)))
    return node

function local_declaration() -> tree.Node:
    let kind = tree.get(cursor.advance(), "type")
    if cursor.kind() == "(" or strings.is_one_of(cursor.next_kind(), "( ."):
        cursor.unsupported("destructuring")
    let node = cursor.named("LocalDecl", cursor.name("local variable name"))
    tree.set(node, "kind", kind)
    if cursor.accept(":"):
        tree.set(node, "type", parse_types.type_reference())
    if cursor.accept("="):
        tree.set(node, "value", expressions.expression())
        if cursor.accept("else"):
            cursor.refuse("as", "else binding")
            tree.set(node, "else_body", block())
            return node
    else if not tree.has(node, "type"):
        cursor.error_at("local declaration without initializer requires a type", node)
    cursor.end_statement()
    return node

function conditional_body(tag: str) -> tree.Node:
    let node = keyword_node(tag)
    tree.set(node, "condition", expressions.expression())
    tree.set(node, "body", body())
    return node

function if_statement() -> tree.Node:
    let node = tree.make("IfStmt", cursor.here())
    tree.copy(node, "line", cursor.peek())
    let branches = tree.set_list(node, "branches")
    tree.push(branches, conditional_body("IfBranch"))
    while cursor.kind() == "else" and cursor.next_kind() == "if":
        cursor.advance()
        cursor.descend()  # The IR nests each branch inside the one before.
        tree.push(branches, conditional_body("IfBranch"))
    if cursor.kind() == "else":
        let at = tree.at(cursor.advance())
        tree.set_int(node, "else_line", at.line)
        tree.set_int(node, "else_column", at.column)
        tree.set(node, "else_body", body())
    for _ in 1..tree.count(branches):
        cursor.ascend()
    return node

function for_statement() -> tree.Node:
    cursor.advance()
    let name = cursor.name("loop variable name")
    cursor.refuse(",", "for over several sequences")
    cursor.expect("in", "expected 'in' in for loop")
    let node = tree.placed("ForStmt", tree.at(name))
    tree.set(node, "bindings", tree.list_of(cursor.named("ForBinding", name)))
    tree.set(node, "iterables", tree.list_of(expressions.expression()))
    cursor.refuse(",", "for over several sequences")
    tree.set(node, "body", body())
    return node

function match_statement() -> tree.Node:
    let node = keyword_node("MatchStmt")
    tree.set(node, "expression", expressions.expression())
    let all_arms = tree.set_list(node, "arms")
    cursor.open_block()
    while cursor.in_block():
        let arms = arm_patterns()
        cursor.refuse("..", "range pattern")
        cursor.refuse("as", "match binding")
        if at_inline_body():
            cursor.unsupported("match expression")
        let statements = block()
        for index in 0..tree.count(arms):
            tree.set(tree.item(arms, index), "body", statements)
        tree.push_all(all_arms, arms)
    return node

## An arm for each alternative of `a | b`, still without its body.
function arm_patterns() -> tree.Node:
    if cursor.kind() == "else":
        let wildcard = cursor.named("Identifier", cursor.advance())
        tree.set_text(wildcard, "name", "_")
        return tree.list_of(arm(wildcard))
    let arms = tree.list()
    while true:
        tree.push(arms, arm(expressions.binary(expressions.precedence("^"))))
        if not cursor.accept("|"):
            return arms

function arm(pattern: tree.Node) -> tree.Node:
    let node = tree.make("MatchArm", tree.at(pattern))
    tree.set(node, "pattern", pattern)
    tree.copy(node, "line", pattern)
    tree.copy(node, "column", pattern)
    return node

function unsafe_statement() -> tree.Node:
    let node = keyword_node("UnsafeStmt")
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
    let node = keyword_node("DeferStmt")
    tree.set(node, "body", body())
    return node

function return_statement() -> tree.Node:
    let node = keyword_node("ReturnStmt")
    if cursor.kind() != "newline":
        tree.set(node, "value", expressions.expression())
    cursor.end_statement()
    return node

function bare_statement(tag: str) -> tree.Node:
    let node = keyword_node(tag)
    cursor.end_statement()
    return node

function assignment_or_expression() -> tree.Node:
    let first = cursor.peek()
    let left = expressions.expression()
    var node = tree.make("ExpressionStmt", tree.at(first))
    if strings.is_one_of(cursor.kind(), vocabulary.ASSIGNING):
        node = tree.placed("Assignment", cursor.here())
        tree.set(node, "target", left)
        tree.set_text(node, "operator", cursor.lexeme(cursor.advance()))
        tree.set(node, "value", expressions.expression())
    else:
        tree.set(node, "expression", left)
    tree.copy(node, "line", first)
    cursor.end_statement()
    return node
