# Where control can go in checked statements.
import strings
import tree

## The blocks of which exactly one runs. A loop has none.
function branches(node: tree.Node) -> tree.Node:
    let blocks = tree.list()
    if tree.is_a(node, "IfStmt"):
        tree.push(blocks, tree.get(node, "then_body"))
        tree.push(blocks, tree.get(node, "else_body"))
    else if tree.is_a(node, "BlockStmt"):
        tree.push(blocks, tree.get(node, "body"))
    else if tree.is_a(node, "SwitchStmt"):
        let cases = tree.get(node, "cases")
        for index in 0..tree.count(cases):
            tree.push(blocks, tree.get(tree.item(cases, index), "body"))
    return blocks

## Whether control never reaches the end of the block.
public function exits(body: tree.Node) -> bool:
    for index in 0..tree.count(body):
        if statement_exits(tree.item(body, index)):
            return true
    return false

function statement_exits(node: tree.Node) -> bool:
    if strings.is_one_of(tree.tag(node), "ReturnStmt BreakStmt ContinueStmt"):
        return true
    if tree.is_a(node, "ExpressionStmt"):
        return strings.is_one_of(tree.text(tree.get(node, "expression"), "callee"), "mt_fatal_str mt_fatal_cstr")
    if tree.is_a(node, "WhileStmt"):
        let condition = tree.get(node, "condition")
        let endless = tree.is_a(condition, "BooleanLiteral") and tree.flag(condition, "value")
        return endless and not breaks(tree.get(node, "body"))
    let blocks = branches(node)
    for index in 0..tree.count(blocks):
        if not exits(tree.item(blocks, index)):
            return false
    return tree.count(blocks) > 0

function breaks(body: tree.Node) -> bool:
    for index in 0..tree.count(body):
        let node = tree.item(body, index)
        if tree.is_a(node, "BreakStmt"):
            return true
        let blocks = branches(node)
        for place in 0..tree.count(blocks):
            if breaks(tree.item(blocks, place)):
                return true
    return false
