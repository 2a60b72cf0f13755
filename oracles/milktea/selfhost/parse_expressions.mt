# Expressions, from the loosest operator to the prefixes.
import cursor
import known_names
import parse_matches as matches
import parse_postfix
import parse_types
import strings
import tree

const NOT_LEVEL: int = 2
const LEVEL_COUNT: int = 12
const LEVELS: array[str, 12] = array[str, 12](
    "or", "and", "", "is", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"
)

## The precedence of a binary operator, or -1.
public function precedence(operator: str) -> int:
    for level in 0..LEVEL_COUNT:
        if strings.is_one_of(operator, LEVELS[level]):
            return level
    return -1

public function expression() -> tree.Node:
    if cursor.kind() == "if":
        return if_expression()
    if cursor.kind() == "match":
        return matches.match_expression()
    if cursor.kind() == "unsafe":
        return unsafe_expression()
    let start = binary(0)
    if cursor.kind() != "..":
        return start
    let node = tree.placed("RangeExpr", tree.at(cursor.advance()))
    tree.set(node, "start_expr", start)
    tree.set(node, "end_expr", binary(0))
    tree.set_int(node, "column", tree.get_int(start, "column"))
    return node

## One or more, with commas between them.
public function several() -> tree.Node:
    let items = tree.list_of(expression())
    while cursor.accept(","):
        tree.push(items, expression())
    return items

function if_expression() -> tree.Node:
    cursor.descend()
    let node = tree.make("IfExpr", tree.at(cursor.advance()))
    tree.set(node, "condition", binary(0))
    cursor.expect(":", "expected ':' after condition in if expression")
    let in_blocks = cursor.accept("newline")
    tree.set(node, "then_expression", if in_blocks: indented_value("body", "if") else: expression())
    cursor.expect("else", "expected 'else' in if expression")
    cursor.expect(":", "expected ':' after 'else' in if expression")
    if in_blocks:
        cursor.expect("newline", "expected newline after 'else:' in if expression")
    tree.set(node, "else_expression", if in_blocks: indented_value("else body", "else") else: expression())
    cursor.ascend()
    return node

function indented_value(what: str, keyword: str) -> tree.Node:
    cursor.expect("indent", strings.fill("expected indented {} in if expression", what))
    let value = expression()
    cursor.end_statement_after(value)
    cursor.expect("dedent", strings.fill("expected end of {} expression body", keyword))
    return value

public function operator_node(tag: str) -> tree.Node:
    let node = tree.make(tag, cursor.here())
    tree.copy_as(node, "operator", cursor.advance(), "lexeme")
    return node

## An expression of the operators whose precedence is at least `lowest`.
public function binary(lowest: int) -> tree.Node:
    var left = if cursor.kind() == "not" and lowest <= NOT_LEVEL: negation() else: unary()
    while precedence(cursor.kind()) >= lowest:
        left = if cursor.kind() == "is": matches.is_test(left) else: operation(left)
    return left

function operation(left: tree.Node) -> tree.Node:
    let level = precedence(cursor.kind())
    let node = operator_node("BinaryOp")
    tree.set(node, "left", left)
    tree.set(node, "right", binary(level + 1))
    return node

function negation() -> tree.Node:
    cursor.descend()
    let node = operator_node("UnaryOp")
    tree.set(node, "operand", binary(NOT_LEVEL))
    cursor.ascend()
    return node

function unary() -> tree.Node:
    cursor.descend()
    defer: cursor.ascend()
    let kind = cursor.kind()
    if at_cast(): return cast()
    if kind == "unsafe": return unsafe_expression()
    if kind == "await": return await_expression()
    if kind == "detach": return detach_expression()
    if not strings.is_one_of(kind, "- + ~ in out inout"): return parse_postfix.postfix()
    let node = operator_node("UnaryOp")
    tree.set(node, "operand", unary())
    return node

function at_cast() -> bool:
    if cursor.kind() != "identifier" or not known_names.is_type(cursor.lexeme(cursor.peek())):
        return false
    let start = cursor.begin_trial()
    parse_types.type_reference()
    let found = cursor.kind() == "<" and cursor.next_kind() == "-"
    cursor.end_trial(start, false)
    return found

function touches_previous(ahead: int) -> bool:
    return tree.get_int(cursor.token(ahead - 1), "end_offset") == tree.get_int(cursor.token(ahead), "start_offset")

function cast() -> tree.Node:
    let node = tree.placed("PrefixCast", cursor.here())
    tree.set(node, "target_type", parse_types.type_reference())
    if not touches_previous(0) or not touches_previous(1):
        cursor.error("did you mean T<-expr?")
    cursor.accept("<")
    cursor.accept("-")
    tree.set(node, "expression", unary())
    return node

function unsafe_expression() -> tree.Node:
    cursor.descend()
    let node = cursor.keyword_node("UnsafeExpr")
    cursor.expect(":", "expected ':' after unsafe in expression")
    tree.set(node, "expression", expression())
    cursor.ascend()
    return node

function await_expression() -> tree.Node:
    let at = tree.at(cursor.advance())
    return tree.holding("AwaitExpr", at, "expression", unary())

function detach_expression() -> tree.Node:
    let node = tree.placed("DetachExpr", tree.at(cursor.advance()))
    tree.set(node, "body", tree.list_of(tree.holding("ExpressionStmt", tree.at(node), "expression", unary())))
    return node
