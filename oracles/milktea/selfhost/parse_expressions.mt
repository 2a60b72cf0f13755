# Expressions, from the loosest operator to the tightest.
import cursor
import parse_types
import strings
import tree
import vocabulary

const NOT_LEVEL: int = 2
const LEVEL_COUNT: int = 11
const LEVELS: array[str, 11] = array[str, 11](
    "or", "and", "", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"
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
    let start = binary(0)
    if cursor.kind() != "..":
        return start
    let node = tree.placed("RangeExpr", tree.at(cursor.advance()))
    tree.set(node, "start_expr", start)
    tree.set(node, "end_expr", binary(0))
    tree.set_int(node, "column", tree.get_int(start, "column"))
    return node

function if_expression() -> tree.Node:
    cursor.descend()
    let node = tree.make("IfExpr", tree.at(cursor.advance()))
    tree.set(node, "condition", binary(0))
    cursor.expect(":", "expected ':' after condition in if expression")
    tree.set(node, "then_expression", expression())
    cursor.expect("else", "expected 'else' in if expression")
    cursor.expect(":", "expected ':' after 'else' in if expression")
    tree.set(node, "else_expression", expression())
    cursor.ascend()
    return node

function operator_node(tag: str) -> tree.Node:
    let token = cursor.advance()
    let node = tree.make(tag, tree.at(token))
    tree.set_text(node, "operator", cursor.lexeme(token))
    return node

## An expression of the operators whose precedence is at least `lowest`.
public function binary(lowest: int) -> tree.Node:
    var left = if cursor.kind() == "not" and lowest <= NOT_LEVEL: negation() else: unary()
    while precedence(cursor.kind()) >= lowest:
        let level = precedence(cursor.kind())
        let node = operator_node("BinaryOp")
        tree.set(node, "left", left)
        tree.set(node, "right", binary(level + 1))
        left = node
    cursor.refuse("is", "is expression")
    return left

function negation() -> tree.Node:
    cursor.descend()
    let node = operator_node("UnaryOp")
    tree.set(node, "operand", binary(NOT_LEVEL))
    cursor.ascend()
    return node

function unary() -> tree.Node:
    cursor.descend()
    defer: cursor.ascend()
    let at = cursor.here()
    if at_cast():
        let node = tree.placed("PrefixCast", at)
        tree.set(node, "target_type", parse_types.type_reference())
        cursor.accept("<")
        cursor.accept("-")
        tree.set(node, "expression", unary())
        return node
    if cursor.accept("unsafe"):
        cursor.expect(":", "expected ':' after unsafe in expression")
        let node = tree.placed("UnsafeExpr", at)
        tree.set(node, "expression", expression())
        tree.set_int(node, "length", strings.length("unsafe"))
        return node
    if strings.is_one_of(cursor.kind(), "- + ~"):
        let node = operator_node("UnaryOp")
        tree.set(node, "operand", unary())
        return node
    return postfix()

function touches_previous(index: int) -> bool:
    let end = tree.get_int(cursor.token_at(index - 1), "end_offset")
    return end == tree.get_int(cursor.token_at(index), "start_offset")

function at_cast() -> bool:
    if not cursor.names_a_type(cursor.index):
        return false
    let end = parse_types.skip_type(cursor.index, 0)
    if end < 0 or cursor.kind_at(end) != "<" or cursor.kind_at(end + 1) != "-":
        return false
    if not touches_previous(end) or not touches_previous(end + 1):
        cursor.error_at("did you mean T<-expr?", cursor.token_at(end))
    return true

function postfix() -> tree.Node:
    var node = primary()
    while true:
        cursor.refuse("?", "? propagation")
        if cursor.accept("."):
            node = member_access(node)
        else if cursor.accept("("):
            node = call(node)
        else if cursor.kind() == "[":
            node = if at_type_arguments(node): specialization(node) else: index_access(node)
        else:
            return node

function member_access(receiver: tree.Node) -> tree.Node:
    let member = cursor.word("member name after '.'")
    let node = tree.placed("MemberAccess", tree.at(member))
    tree.set(node, "receiver", receiver)
    tree.set_text(node, "member", cursor.lexeme(member))
    return node

function index_access(receiver: tree.Node) -> tree.Node:
    let node = tree.make("IndexAccess", tree.at(cursor.advance()))
    tree.set(node, "receiver", receiver)
    tree.set(node, "index", expression())
    cursor.close("]", "index expression")
    return node

function specialization(callee: tree.Node) -> tree.Node:
    cursor.advance()
    let node = tree.make("Specialization", tree.at(callee))
    tree.set(node, "callee", callee)
    tree.set(node, "arguments", parse_types.type_arguments())
    return node

## Whether mtc reads the brackets as a list of types, which it does even for `module.table[i]`.
function at_type_arguments(callee: tree.Node) -> bool:
    var head = callee
    while tree.is_a(head, "MemberAccess"):
        head = tree.get(head, "receiver")
    if not tree.is_a(head, "Identifier"):
        return false
    let end = parse_types.skip_type_arguments(cursor.index, 0)
    if end < 0:
        return false
    let name = tree.text(callee, "name")
    let called = cursor.kind_at(end) == "("
    if called and not strings.is_one_of(name, vocabulary.CORE_GENERICS):
        cursor.unsupported("generic call")
    let imported = tree.get(callee, "receiver") == head and tree.has(cursor.import_names, tree.text(head, "name"))
    return called or only_types(cursor.index, end, imported or name == "zero")

## Whether each argument is a known type or, if `lenient`, any plain name or number.
function only_types(start: int, end: int, lenient: bool) -> bool:
    var index = start + 1
    while index < end - 1:
        let after = if cursor.kind_at(index) == "integer": index + 1 else: parse_types.skip_type(index, 0)
        let plain = not strings.is_one_of(cursor.kind_at(after - 1), "] ?")
        let known = cursor.names_a_type(index) or cursor.kind_at(index) == "type"
        if not known and not (lenient and plain):
            return false
        index = after + 1
    return true

function call(callee: tree.Node) -> tree.Node:
    let node = tree.make("Call", tree.at(callee))
    tree.set(node, "callee", callee)
    let arguments = tree.set_list(node, "arguments")
    while cursor.kind() != ")":
        let argument = tree.make("Argument", cursor.here())
        if cursor.next_kind() == "=" and cursor.is_word(cursor.kind()):
            tree.set_text(argument, "name", cursor.lexeme(cursor.advance()))
            cursor.advance()
        tree.set(argument, "value", expression())
        tree.push(arguments, argument)
        if not cursor.accept(","):
            break
    cursor.close(")", "call arguments")
    return node

function refuse_outside_core(kind: str):
    cursor.refuse("float", "float literal")
    cursor.refuse("fstring", "format string")
    cursor.refuse("match", "match expression")
    cursor.refuse("proc", "proc expression")
    if strings.is_one_of(kind, "await detach align_of offset_of"):
        cursor.unsupported(kind)
    if strings.is_one_of(kind, "in out inout"):
        cursor.unsupported("parameter mode")

function primary() -> tree.Node:
    let token = cursor.peek()
    let kind = cursor.kind()
    let at = cursor.here()
    refuse_outside_core(kind)
    if kind == "integer":
        return parse_types.integer_literal()
    if kind == "string" or kind == "cstring":
        return string_literal()
    if cursor.accept("char-literal"):
        let node = tree.placed("CharLiteral", at)
        tree.copy(node, "lexeme", token)
        tree.set(node, "value", tree.get(token, "literal"))
        return node
    if cursor.accept("true") or cursor.accept("false"):
        let node = tree.make("BooleanLiteral", at)
        tree.set(node, "value", tree.get(token, "literal"))
        return node
    if cursor.accept("null"):
        cursor.refuse("[", "typed null")
        return tree.placed("NullLiteral", at)
    if cursor.accept("size_of"):
        cursor.expect("(", "expected '(' after size_of")
        let node = tree.make("SizeofExpr", at)
        tree.set(node, "type", parse_types.type_reference())
        cursor.close(")", "size_of type")
        return node
    if cursor.accept("("):
        let node = expression()
        cursor.refuse(",", "tuple")
        cursor.refuse("=", "tuple")
        cursor.close(")", "expression")
        return node
    return cursor.named("Identifier", cursor.word("expression"))

function string_literal() -> tree.Node:
    let node = tree.make("StringLiteral", cursor.here())
    var lexeme: strings.Buffer
    var value: strings.Buffer
    var cstring = true
    while cursor.kind() == "string" or cursor.kind() == "cstring":
        cstring = cstring and cursor.kind() == "cstring"
        let token = cursor.advance()
        strings.add(lexeme, cursor.lexeme(token))
        strings.add(value, tree.text(token, "literal"))
    tree.set_text(node, "lexeme", strings.contents(lexeme))
    tree.set_text(node, "value", strings.contents(value))
    tree.set_flag(node, "cstring", cstring)
    return node
