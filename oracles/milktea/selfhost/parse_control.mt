# Conditions and loops, with their `inline` and `parallel` forms.
import cursor
import parse_expressions as expressions
import parse_matches as matches
import parse_statements as statements
import tree

function conditional_body(tag: str) -> tree.Node:
    let node = cursor.keyword_node(tag)
    tree.set(node, "condition", expressions.expression())
    tree.set(node, "body", body())
    return node

## A block, or one statement on the line of its header.
public function body() -> tree.Node:
    if not cursor.at_inline_body():
        return statements.block()
    cursor.advance()
    let was_inline = cursor.set_inline(true)
    let only = statements.statement()
    cursor.set_inline(was_inline)
    return tree.list_of(only)

public function if_statement() -> tree.Node:
    let node = tree.make("IfStmt", cursor.here())
    tree.copy(node, "line", cursor.peek())
    let branches = tree.set_list(node, "branches")
    tree.push(branches, conditional_body("IfBranch"))
    while cursor.kind() == "else" and cursor.next_kind() == "if":
        cursor.advance()
        cursor.descend()  # The IR nests each branch inside the one before.
        tree.push(branches, conditional_body("IfBranch"))
    if cursor.accept("else"):
        tree.copy_as(node, "else_line", cursor.previous(), "line")
        tree.copy_as(node, "else_column", cursor.previous(), "column")
        tree.set(node, "else_body", body())
    for _ in 1..tree.count(branches):
        cursor.ascend()
    return node

public function while_statement() -> tree.Node:
    return conditional_body("WhileStmt")

function loop_variable() -> tree.Node:
    return cursor.named("ForBinding", cursor.name("loop variable name"))

## `for` and its first variable.
function for_head() -> tree.Node:
    cursor.advance()
    let node = tree.placed("ForStmt", cursor.here())
    tree.set(node, "bindings", tree.list_of(loop_variable()))
    return node

public function for_statement() -> tree.Node:
    let node = for_head()
    while cursor.accept(","):
        tree.push(tree.get(node, "bindings"), loop_variable())
    cursor.expect("in", "expected 'in' in for loop")
    tree.set(node, "iterables", expressions.several())
    tree.set(node, "body", body())
    return node

public function parallel_for() -> tree.Node:
    cursor.advance()
    let node = for_head()
    cursor.expect("in", "expected 'in' in parallel for loop")
    tree.set(node, "iterables", tree.list_of(expressions.expression()))
    tree.set(node, "body", statements.block())
    tree.set_flag(node, "threaded", true)
    return node

public function parallel_block() -> tree.Node:
    let node = tree.placed("ParallelBlockStmt", tree.at(cursor.advance()))
    cursor.advance()
    cursor.expect("newline", "expected newline after 'parallel:'")
    cursor.expect("indent", "expected indented block after 'parallel:'")
    let bodies = tree.set_list(node, "bodies")
    while cursor.in_block():
        tree.push(bodies, tree.list_of(statements.line_of_block()))
    return node

public function inline_statement() -> tree.Node:
    let node = inlined(cursor.keyword_node("Keyword"))
    tree.set_flag(node, "inline", true)
    return node

## mtc places `inline while` at its first word, and `inline if` has no position for its `else`.
function inlined(keyword: tree.Node) -> tree.Node:
    if cursor.kind() == "for": return for_statement()
    if cursor.kind() == "match": return matches.inline_match()
    if cursor.kind() == "while":
        let loop = while_statement()
        tree.place(loop, tree.at(keyword))
        tree.copy(loop, "length", keyword)
        return loop
    let choice = if_statement()
    tree.set(choice, "else_line", tree.nil())
    tree.set(choice, "else_column", tree.nil())
    return choice
