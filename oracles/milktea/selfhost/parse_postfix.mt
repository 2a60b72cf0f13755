# What may follow a value: members, calls, `?`, and brackets that index or specialise.
import cursor
import known_names
import parse_expressions as expressions
import parse_primaries
import parse_types
import strings
import tree

const GENERIC_BUILTINS: str = "SoA adapt array const_ptr equal hash order own ptr ref reinterpret simd span"

public function postfix() -> tree.Node:
    var node = parse_primaries.primary()
    while true:
        let kind = cursor.kind()
        if kind == ".":
            node = member_access(node)
        else if kind == "(":
            node = call(node)
        else if kind == "[":
            node = brackets(node)
        else if kind == "?":
            node = propagation(node)
        else:
            return node

function member_access(receiver: tree.Node) -> tree.Node:
    cursor.advance()
    let member = cursor.word("member name after '.'")
    let node = tree.placed("MemberAccess", tree.at(member))
    tree.set(node, "receiver", receiver)
    tree.copy_as(node, "member", member, "lexeme")
    return node

function call(callee: tree.Node) -> tree.Node:
    let node = tree.holding("Call", tree.at(callee), "callee", callee)
    tree.set(node, "arguments", call_arguments())
    return node

public function call_arguments() -> tree.Node:
    cursor.advance()
    let arguments = tree.list()
    while cursor.in_list(arguments, ")"):
        tree.push(arguments, argument())
    cursor.close(")", "call arguments")
    return arguments

public function argument() -> tree.Node:
    let node = tree.make("Argument", cursor.here())
    if cursor.next_kind() == "=" and cursor.at_word():
        tree.copy_as(node, "name", cursor.advance(), "lexeme")
        cursor.advance()
    tree.set(node, "value", expressions.expression())
    return node

function propagation(operand: tree.Node) -> tree.Node:
    let node = expressions.operator_node("UnaryOp")
    tree.set(node, "operand", operand)
    return node

## The bracket remembers a failed trial. Trials within trials would otherwise take exponential time.
function brackets(receiver: tree.Node) -> tree.Node:
    let bracket = cursor.peek()
    if strings.is_one_of(tree.tag(receiver), "Identifier MemberAccess") and not tree.flag(bracket, "opens_index"):
        let start = cursor.begin_trial()
        let node = specialization(receiver)
        if cursor.end_trial(start, tree.exists(node)):
            return node
        tree.set_flag(bracket, "opens_index", true)
    return index_access(receiver)

function index_access(receiver: tree.Node) -> tree.Node:
    let node = tree.holding("IndexAccess", tree.at(cursor.advance()), "receiver", receiver)
    tree.set(node, "index", expressions.expression())
    cursor.close("]", "index expression")
    return node

## `callee[types]` and any call of it, or nil where mtc reads an index.
function specialization(callee: tree.Node) -> tree.Node:
    cursor.advance()
    let node = tree.holding("Specialization", tree.at(callee), "callee", callee)
    let arguments = parse_types.type_arguments()
    tree.set(node, "arguments", arguments)
    let name = tree.text(callee, "name")
    let has_types = are_types(arguments, name == "zero" or may_be_generic(callee))
    if cursor.kind() != "(":
        return if has_types: node else: tree.nil()
    let is_declared = known_names.is_generic_function(name) or known_names.is_type(name)
    if (name == "zero" or name == "default") and not is_declared:
        return tree.nil()
    let called = call(node)
    let is_generic = strings.is_one_of(name, GENERIC_BUILTINS) or are_all_named(tree.get(called, "arguments"))
    return if is_generic or has_types: called else: tree.nil()

## Any member of another module may be, so mtc reads even `module.table[i]` as a list of types.
function may_be_generic(callee: tree.Node) -> bool:
    let receiver = tree.get(callee, "receiver")
    if tree.is_a(receiver, "Identifier"):
        return known_names.is_import(tree.text(receiver, "name"))
    return known_names.is_generic_function(tree.text(callee, "name"))

function are_all_named(arguments: tree.Node) -> bool:
    for index in 0..tree.count(arguments):
        if not tree.has(tree.item(arguments, index), "name"):
            return false
    return true

## Whether each argument is surely a type or, if `lenient`, any plain name or number.
function are_types(arguments: tree.Node, lenient: bool) -> bool:
    for index in 0..tree.count(arguments):
        let value = tree.get(tree.item(arguments, index), "value")
        if not is_surely_type(value) and not (lenient and is_plain(value)):
            return false
    return true

function is_surely_type(value: tree.Node) -> bool:
    if not tree.is_a(value, "TypeRef"):
        return tree.is_a(value, "FunctionType") or tree.is_a(value, "TupleType")
    let first = tree.text_at(tree.get(tree.get(value, "name"), "parts"), 0)
    return first == "type" or known_names.is_type(first)

function is_plain(value: tree.Node) -> bool:
    if not tree.is_a(value, "TypeRef"):
        return tree.is_a(value, "IntegerLiteral") or tree.is_a(value, "FloatLiteral")
    return tree.count(tree.get(value, "arguments")) == 0 and not tree.flag(value, "nullable")
