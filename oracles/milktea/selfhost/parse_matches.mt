# `match`, `when` and `is`, and their arms.
import cursor
import parse_expressions as expressions
import parse_literals as literals
import parse_statements
import strings
import tree

## A match whose first arm is a value is an expression, wherever it stands.
public function match_statement() -> tree.Node:
    let node = with_arms("MatchStmt", "expression", "arms")
    if not tree.is_a(tree.item(tree.get(node, "arms"), 0), "MatchExprArm"):
        return node
    tree.set_tag(node, "MatchExpr")
    let statement = tree.holding("ExpressionStmt", tree.at(node), "expression", node)
    tree.copy(statement, "line", node)
    return statement

public function inline_match() -> tree.Node:
    return with_arms("MatchStmt", "expression", "arms")

public function when_statement() -> tree.Node:
    let node = with_arms("WhenStmt", "discriminant", "branches")
    refuse_bare_else()
    return node

## mtc starts on a block here, which can never follow.
public function refuse_bare_else():
    if cursor.kind() == "else" and cursor.next_kind() == "newline":
        cursor.open_block()

function with_arms(tag: str, subject_key: str, arms_key: str) -> tree.Node:
    let node = cursor.keyword_node(tag)
    tree.set(node, subject_key, expressions.expression())
    let arms = tree.set_list(node, arms_key)
    cursor.open_block()
    while cursor.in_block():
        let heads = arm_heads()
        if cursor.at_inline_body():
            add_value_arms(arms, heads)
        else:
            add_arms(arms, heads, "MatchArm", "body", parse_statements.block())
    return node

public function match_expression() -> tree.Node:
    cursor.descend()
    let node = cursor.keyword_node("MatchExpr")
    tree.set(node, "expression", expressions.expression())
    let arms = tree.set_list(node, "arms")
    cursor.expect(":", "expected ':' before match expression arms")
    cursor.expect("newline", "expected newline before match expression arms")
    cursor.expect("indent", "expected indented match expression arms")
    while cursor.in_block():
        add_value_arms(arms, arm_heads())
    cursor.ascend()
    return node

function add_value_arms(arms: tree.Node, heads: tree.Node):
    cursor.expect(":", "expected ':' after match expression arm pattern")
    let value = expressions.expression()
    cursor.end_statement_after(value)
    add_arms(arms, heads, "MatchExprArm", "value", value)

function add_arms(arms: tree.Node, heads: tree.Node, tag: str, key: str, shared: tree.Node):
    for index in 0..tree.count(heads):
        tree.set_tag(tree.item(heads, index), tag)
        tree.set(tree.item(heads, index), key, shared)
    tree.push_all(arms, heads)

## An arm for each alternative of `a | b as name`, still without its body.
function arm_heads() -> tree.Node:
    let heads = tree.list()
    if cursor.kind() == "else":
        tree.push(heads, arm("MatchArm", wildcard(cursor.advance())))
    else:
        while tree.count(heads) == 0 or cursor.accept("|"):
            tree.push(heads, arm("MatchArm", pattern()))
    let name = binding()
    for index in 0..tree.count(heads):
        tree.copy_as(tree.item(heads, index), "binding_name", name, "lexeme")
        place_binding(tree.item(heads, index), name)
    return heads

## The token after `as`, or nil.
public function binding() -> tree.Node:
    return if cursor.accept("as"): cursor.name("binding name after 'as'") else: tree.nil()

public function place_binding(node: tree.Node, token: tree.Node):
    tree.copy_as(node, "binding_line", token, "line")
    tree.copy_as(node, "binding_column", token, "column")

public function arm(tag: str, matched: tree.Node) -> tree.Node:
    let node = tree.holding(tag, tree.at(matched), "pattern", matched)
    tree.copy(node, "line", matched)
    tree.copy(node, "column", matched)
    return node

function wildcard(token: tree.Node) -> tree.Node:
    let node = tree.placed("Identifier", tree.at(token))
    tree.set_text(node, "name", "_")
    return node

## mtc places a range at its last token.
function pattern() -> tree.Node:
    let level = expressions.precedence("^")
    let start = expressions.binary(level)
    if not (tree.is_a(start, "IntegerLiteral") or tree.is_a(start, "CharLiteral")) or not cursor.accept(".."):
        return start
    let end = expressions.binary(level)
    let node = tree.placed("RangeExpr", tree.at(cursor.previous()))
    tree.set(node, "start_expr", start)
    tree.set(node, "end_expr", end)
    return node

## `subject is pattern` is a match that gives true or false. It has its last token's length.
public function is_test(subject: tree.Node) -> tree.Node:
    let keyword = cursor.advance()
    let wanted = expressions.binary(expressions.precedence("|"))
    if tree.is_a(wanted, "Call") and tree.count(tree.get(wanted, "arguments")) > 0:
        let advice = "`is` does not support struct pattern bindings; use `match` to destructure payload fields"
        cursor.error_at(advice, cursor.previous())
    let node = tree.placed("MatchExpr", tree.at(keyword))
    tree.set(node, "expression", subject)
    let arms = tree.set_list(node, "arms")
    tree.push(arms, answer(wanted, true))
    tree.push(arms, answer(wildcard(keyword), false))
    tree.set_int(node, "length", strings.length(cursor.lexeme(cursor.previous())))
    tree.set_flag(node, "desugared_from_is", true)
    return node

function answer(matched: tree.Node, value: bool) -> tree.Node:
    let node = arm("MatchExprArm", matched)
    tree.set(node, "value", literals.boolean(value, tree.at(matched)))
    return node
