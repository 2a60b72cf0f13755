# Checks expressions and gives each as typed IR.
#
# `expected` is nil or a hint, from which a literal takes its type. The caller still has to convert the result.
import check_types
import conversions
import ir
import literals
import operators
import places
import scope
import source
import strings
import tree
import types
import vocabulary

public function check(node: tree.Node, expected: tree.Node) -> tree.Node:
    let tag = tree.tag(node)
    let at = tree.at(node)
    if tag == "IntegerLiteral": return literals.integer(node, false, expected)
    if tag == "CharLiteral": return ir.scalar(ir.value_of(node).bits, types.primitive("ubyte"), at)
    if tag == "BooleanLiteral": return ir.scalar(ir.value_of(node).bits, types.primitive("bool"), at)
    if tag == "StringLiteral": return literals.string(node, expected)
    if tag == "NullLiteral": return ir.typed("NullLiteral", types.primitive("null"), at)
    if tag == "SizeofExpr": return size(node)
    if tag == "Identifier" or tag == "MemberAccess": return name_or_member(node)
    if tag == "IndexAccess": return index_access(node)
    if tag == "Specialization": return specialization(node)
    if tag == "UnaryOp": return unary(node, expected)
    if tag == "BinaryOp": return binary(node, expected)
    if tag == "PrefixCast": return cast(node)
    if tag == "IfExpr": return conditional(node, expected)
    if tag == "UnsafeExpr": return unsafe_expression(node, expected)
    if tag == "RangeExpr":
        source.unsupported("range outside a for loop", at)
    if tag == "Argument":
        source.unsupported("tuple", at)
    return call(node)

## Checks a field of the node, with no hint.
public function part(node: tree.Node, key: str) -> tree.Node:
    return check(tree.get(node, key), tree.nil())

public function check_as(node: tree.Node, datatype: tree.Node, what: str) -> tree.Node:
    return conversions.convert(check(node, datatype), datatype, what)

public function condition_of(node: tree.Node) -> tree.Node:
    return check_as(tree.get(node, "condition"), types.primitive("bool"), "condition")

function check_assuming(node: tree.Node, expected: tree.Node, condition: tree.Node, holds: bool) -> tree.Node:
    let outer = scope.open_block()
    defer: scope.close_block(outer)
    scope.assume(condition, holds)
    return check(node, expected)

function size(node: tree.Node) -> tree.Node:
    let result = ir.typed("SizeofExpr", types.primitive("ptr_uint"), tree.at(node))
    tree.set(result, "target_type", check_types.value_type(types.of(node)))
    return result

function unknown_name(name: str, at: tree.Position):
    if strings.is_one_of(name, vocabulary.OTHER_TYPES):
        source.unsupported(strings.concat(name, " type"), at)
    if strings.is_one_of(name, vocabulary.OTHER_BUILTINS):
        source.unsupported(strings.concat(name, " built-in"), at)
    if strings.is_one_of(name, vocabulary.CORE_TYPES):
        source.type_error(strings.fill("type {} is not a value", name), at)
    source.type_error(strings.concat("unknown name ", name), at)

function name_or_member(node: tree.Node) -> tree.Node:
    let at = tree.at(node)
    let symbol = scope.symbol_of(node)
    if tree.exists(symbol):
        return variable(symbol, at)
    if tree.is_a(node, "Identifier"):
        unknown_name(tree.text(node, "name"), at)
    let name = tree.text(node, "member")
    let owner = scope.symbol_of(tree.get(node, "receiver"))
    if scope.role(owner) != "type":
        return places.member(part(node, "receiver"), name, at)
    let datatype = scope.type_of(owner, at)
    let member = tree.find_named(tree.get(datatype, "members"), name)
    if tree.is_nil(member):
        source.type_error(strings.fill2("unknown member {}.{}", types.label(datatype), name), at)
    return ir.scalar(ir.value_of(tree.get(member, "value")).bits, datatype, at)

function variable(symbol: tree.Node, at: tree.Position) -> tree.Node:
    if scope.role(symbol) == "function":
        source.unsupported("function value", at)
    if scope.role(symbol) == "type":
        source.type_error(strings.fill("type {} is not a value", tree.text(symbol, "name")), at)
    let datatype = scope.type_of(symbol, at)
    let node = ir.name(symbol, at)
    if types.form(datatype) == "nullable" and tree.contains(scope.not_null, symbol):
        tree.set(node, "type", tree.get(datatype, "base"))
    return node

function index_access(node: tree.Node) -> tree.Node:
    let receiver = part(node, "receiver")
    return places.element(receiver, part(node, "index"), tree.at(node))

## `zero[T]`, or indexing that the parser could not tell from a list of types.
function specialization(node: tree.Node) -> tree.Node:
    let callee = tree.get(node, "callee")
    let arguments = tree.get(node, "arguments")
    if tree.text(callee, "name") == "zero" and tree.is_nil(scope.lookup("zero")) and tree.count(arguments) == 1:
        return ir.typed("ZeroInit", check_types.stored_type(tree.get(tree.last(arguments), "value")), tree.at(node))
    return index_access(as_index(callee, arguments, tree.at(node)))

function as_index(receiver: tree.Node, arguments: tree.Node, at: tree.Position) -> tree.Node:
    let written = tree.get(tree.last(arguments), "value")
    if tree.count(arguments) != 1 or tree.flag(written, "nullable"):
        source.unsupported("generic specialization", at)
    let node = tree.make("IndexAccess", at)
    tree.set(node, "receiver", receiver)
    tree.set(node, "index", if tree.is_a(written, "TypeRef"): as_expression(written) else: written)
    return node

function as_expression(reference: tree.Node) -> tree.Node:
    let at = tree.at(reference)
    let parts = tree.get(tree.get(reference, "name"), "parts")
    var node = tree.make("Identifier", at)
    tree.set(node, "name", tree.item(parts, 0))
    for index in 1..tree.count(parts):
        let access = tree.make("MemberAccess", at)
        tree.set(access, "receiver", node)
        tree.set(access, "member", tree.item(parts, index))
        node = access
    let arguments = tree.get(reference, "arguments")
    return if tree.count(arguments) > 0: as_index(node, arguments, at) else: node

function unary(node: tree.Node, expected: tree.Node) -> tree.Node:
    let operator = tree.text(node, "operator")
    let operand = tree.get(node, "operand")
    if operator == "-" and tree.is_a(operand, "IntegerLiteral"):
        return literals.integer(operand, true, expected)
    return operators.unary(operator, check(operand, expected), tree.at(node))

function binary(node: tree.Node, expected: tree.Node) -> tree.Node:
    let operator = tree.text(node, "operator")
    if operator == "and" or operator == "or":
        let first = part(node, "left")
        let second = check_assuming(tree.get(node, "right"), tree.nil(), first, operator == "and")
        return operators.binary(operator, first, second, tree.at(node))
    let compares = strings.is_one_of(operator, operators.COMPARISONS)
    let shifts = strings.is_one_of(operator, operators.SHIFTS)
    var left = check(tree.get(node, "left"), if compares: tree.nil() else: expected)
    let hint = if types.is_integer(types.of(left)) and not shifts: types.of(left) else: tree.nil()
    let right = check(tree.get(node, "right"), hint)
    if not shifts or (types.size(types.of(right)) >= 4 and not tree.is_a(right, "IntegerLiteral")):
        left = literals.adapt(tree.get(node, "left"), left, types.of(right))
    return operators.binary(operator, left, right, tree.at(node))

function cast(node: tree.Node) -> tree.Node:
    let target = check_types.value_type(tree.get(node, "target_type"))
    return conversions.written_cast(part(node, "expression"), target, tree.at(node))

function conditional(node: tree.Node, expected: tree.Node) -> tree.Node:
    let condition = condition_of(node)
    let first = check_assuming(tree.get(node, "then_expression"), expected, condition, true)
    let second = check_assuming(tree.get(node, "else_expression"), expected, condition, false)
    let datatype = conversions.common_type(first, second, expected)
    if tree.is_nil(datatype):
        let found = strings.fill2("{} and {}", types.label_of(first), types.label_of(second))
        source.type_error(strings.concat("if expression branches require compatible types, got ", found), tree.at(node))
    let result = ir.typed("Conditional", datatype, tree.at(node))
    tree.set(result, "condition", condition)
    tree.set(result, "then_expression", conversions.convert(first, datatype, "branch"))
    tree.set(result, "else_expression", conversions.convert(second, datatype, "branch"))
    return result

function unsafe_expression(node: tree.Node, expected: tree.Node) -> tree.Node:
    let outer = scope.open_block()
    defer: scope.close_block(outer)
    scope.enter_unsafe()
    return check(tree.get(node, "expression"), expected)

function call(node: tree.Node) -> tree.Node:
    let at = tree.at(node)
    let callee = tree.get(node, "callee")
    if tree.is_a(callee, "Specialization"):
        let generic = tree.text(tree.get(callee, "callee"), "name")
        if not strings.is_one_of(generic, vocabulary.CORE_GENERICS):
            source.unsupported("generic call", at)
        return construct(check_types.generic_type(generic, tree.get(callee, "arguments"), at), node)
    let symbol = scope.symbol_of(callee)
    let name = tree.text(callee, "name")
    if scope.role(symbol) == "function": return function_call(symbol, node)
    if scope.role(symbol) == "type": return construct(scope.type_of(symbol, at), node)
    if name == "str": return construct(types.primitive("str"), node)
    if strings.is_one_of(name, "read ptr_of ref_of fatal"): return builtin_call(name, node)
    if tree.is_nil(symbol) and tree.is_a(callee, "MemberAccess"):
        if tree.is_nil(scope.symbol_of(tree.get(callee, "receiver"))):
            part(callee, "receiver")
        source.unsupported("method call", at)
    source.type_error(strings.concat(types.label_of(part(node, "callee")), " is not callable"), at)
    return tree.nil()

function positional(node: tree.Node, name: str, count: int, variadic: bool) -> tree.Node:
    let arguments = tree.get(node, "arguments")
    let given = tree.count(arguments)
    let values = tree.list()
    for index in 0..given:
        let argument = tree.item(arguments, index)
        if tree.has(argument, "name"):
            source.unsupported("named argument", tree.at(argument))
        tree.push(values, tree.get(argument, "value"))
    if given < count or (given > count and not variadic):
        let counts = strings.fill2("{} arguments, got {}", strings.decimal(count), strings.decimal(given))
        source.type_error(strings.fill2("function {} expects {}", name, counts), tree.at(node))
    return values

function function_call(callee: tree.Node, node: tree.Node) -> tree.Node:
    let datatype = scope.type_of(callee, tree.at(node))
    let params = tree.get(callee, "params")
    let variadic = tree.flag(tree.get(callee, "declaration"), "variadic")
    let written = positional(node, tree.text(callee, "name"), tree.count(params), variadic)
    let arguments = tree.list()
    for index in 0..tree.count(written):
        let parameter = tree.item(params, index)
        var value = check(tree.item(written, index), types.of(parameter))
        if tree.exists(parameter):
            value = conversions.convert_argument(value, parameter, callee)
        else if not types.is_scalar(types.of(value)) and not types.is_pointer(types.of(value)):
            source.type_error(strings.concat(types.label_of(value), " cannot be a variadic argument"), tree.at(value))
        tree.push(arguments, value)
    return ir.call(tree.text(callee, "linkage_name"), arguments, datatype, tree.at(node))

function builtin_call(name: str, node: tree.Node) -> tree.Node:
    let value = check(tree.last(positional(node, name, 1, false)), tree.nil())
    if name == "read":
        return places.read_through(value)
    if name != "fatal":
        return places.address(value, strings.without_suffix(name, "_of"))
    if not types.has_form(types.of(value), "str cstr"):
        source.type_error(strings.concat("fatal expects str or cstr, got ", types.label_of(value)), tree.at(value))
    let callee = strings.concat("mt_fatal_", types.form_of(value))
    return ir.call(callee, tree.list_of(value), types.primitive("void"), tree.at(node))

function construct(datatype: tree.Node, node: tree.Node) -> tree.Node:
    if types.form(datatype) == "array":
        return array_literal(datatype, node)
    if not types.has_form(datatype, "struct str span"):
        source.type_error(strings.concat(types.label(datatype), " is not callable"), tree.at(node))
    if types.form(datatype) == "str":
        scope.require_unsafe("str construction", tree.at(node))
    let result = ir.typed("AggregateLiteral", datatype, tree.at(node))
    let fields = tree.set_list(result, "fields")
    let arguments = tree.get(node, "arguments")
    for index in 0..tree.count(arguments):
        tree.push(fields, aggregate_field(datatype, tree.item(arguments, index), fields))
    return result

function aggregate_field(datatype: tree.Node, argument: tree.Node, earlier: tree.Node) -> tree.Node:
    let at = tree.at(argument)
    let name = tree.text(argument, "name")
    if name == "":
        let message = strings.fill("aggregate construction for {} requires named arguments", types.label(datatype))
        source.type_error(message, at)
    let label = strings.fill2("field {}.{}", types.label(datatype), name)
    let field = tree.find_named(types.fields_in(datatype), name)
    if tree.is_nil(field):
        source.type_error(strings.concat("unknown ", label), at)
    if tree.exists(tree.find_named(earlier, name)):
        source.type_error(strings.concat("duplicate ", label), at)
    return ir.named_value("AggregateField", name, check_as(tree.get(argument, "value"), types.of(field), label))

function array_literal(datatype: tree.Node, node: tree.Node) -> tree.Node:
    let written = positional(node, "array", 0, true)
    let length = tree.get_int(datatype, "length")
    if tree.count(written) > length:
        let counts = strings.fill2("{} elements, got {}", strings.decimal(length), strings.decimal(tree.count(written)))
        source.type_error(strings.concat("array expects at most ", counts), tree.at(node))
    let result = ir.typed("ArrayLiteral", datatype, tree.at(node))
    let elements = tree.set_list(result, "elements")
    for index in 0..tree.count(written):
        tree.push(elements, check_as(tree.item(written, index), types.element(datatype), "array element"))
    return result
