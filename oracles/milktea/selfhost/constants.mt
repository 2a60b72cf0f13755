# Evaluates typed expressions at compile time, with the arithmetic that they have at run time.
import integers
import ir
import source
import strings
import tree
import types

## The literal that an expression comes to, or nil.
##
## Where a constant is `required`, faulty arithmetic is an error. Elsewhere a written cast hides the value,
## as it does in mtc, so that `long<-1` is not taken for a number that fits any type.
public function fold(node: tree.Node, required: bool) -> tree.Node:
    let tag = tree.tag(node)
    if strings.is_one_of(tag, "IntegerLiteral BooleanLiteral StringLiteral NullLiteral"): return node
    if tag == "ZeroInit": return zero_like(node)
    if tag == "Name": return tree.get(tree.get(node, "symbol"), "constant")
    if tag == "SizeofExpr": return result(types.size_in_c(tree.get(node, "target_type"), tree.at(node), 0), node)
    if tag == "Conditional": return fold_conditional(node, required)
    if tag == "Cast": return fold_cast(node, required)
    if tag == "Unary": return fold_unary(node, required)
    if tag == "Binary": return fold_binary(node, required)
    return if required: fold_compound(node) else: tree.nil()

public function fold_scalar(node: tree.Node, required: bool) -> tree.Node:
    return if types.is_scalar(types.of(node)): fold(node, required) else: tree.nil()

public function require(node: tree.Node) -> tree.Node:
    let value = fold(node, true)
    if tree.is_nil(value):
        source.type_error("expected a compile-time constant", tree.at(node))
    return value

function result(bits: ulong, node: tree.Node) -> tree.Node:
    return ir.scalar(bits, types.of(node), tree.at(node))

function zero_like(node: tree.Node) -> tree.Node:
    return if types.is_scalar(types.of(node)): result(0, node) else: ir.typed("ZeroInit", types.of(node), tree.at(node))

function fold_conditional(node: tree.Node, required: bool) -> tree.Node:
    let condition = fold_scalar(tree.get(node, "condition"), required)
    if tree.is_nil(condition):
        return condition
    return fold(tree.get(node, if tree.flag(condition, "value"): "then_expression" else: "else_expression"), required)

function fold_cast(node: tree.Node, required: bool) -> tree.Node:
    if tree.flag(node, "written") and not required:
        return tree.nil()
    let value = fold(tree.get(node, "expression"), required)
    if tree.is_nil(value) or not types.is_scalar(types.of(node)):
        return value
    return result(ir.value_of(value).bits, node)

function fold_unary(node: tree.Node, required: bool) -> tree.Node:
    let operand = fold_scalar(tree.get(node, "operand"), required)
    if tree.is_nil(operand):
        return operand
    let bits = ir.value_of(operand).bits
    let operator = tree.text(node, "operator")
    if operator == "-":
        return result(integers.negate(bits), node)
    return result(if operator == "~": ~bits else: bits ^ 1, node)

function fold_binary(node: tree.Node, required: bool) -> tree.Node:
    let first = tree.get(node, "left")
    let compares_text = types.form_of(first) == "str"
    let left = if compares_text: fold(first, required) else: fold_scalar(first, required)
    let right = if tree.is_nil(left): left else: fold(tree.get(node, "right"), required)
    if tree.is_nil(right):
        return right
    let operator = tree.text(node, "operator")
    let datatype = types.of(node)
    if compares_text:
        let is_equal = tree.text(left, "value") == tree.text(right, "value")
        return result(ulong<-(is_equal == (operator == "==")), node)
    if not types.is_scalar(datatype):
        return tree.nil()
    if strings.is_one_of(operator, "/ %") and ir.value_of(right).bits == 0:
        return fault("division by zero", node, required)
    if strings.is_one_of(operator, "<< >>") and not integers.within(ir.value_of(right), 0, 8 * types.size(datatype)):
        return fault("shift count is out of range", node, required)
    let bits = operate(operator, ir.value_of(left), ir.value_of(right))
    if types.size(datatype) < 8 and not types.fits(integers.from_signed(bits), datatype):
        return fault(strings.concat("constant does not fit in type ", types.label(datatype)), node, required)
    return result(bits, node)

function divide(left: integers.Integer, right: integers.Integer) -> ulong:
    let quotient = integers.magnitude(left) / integers.magnitude(right)
    return if left.negative == right.negative: quotient else: integers.negate(quotient)

function operate(operator: str, left: integers.Integer, right: integers.Integer) -> ulong:
    if operator == "+": return left.bits + right.bits
    if operator == "-": return left.bits - right.bits
    if operator == "*": return left.bits * right.bits
    if operator == "/": return divide(left, right)
    if operator == "%": return left.bits - divide(left, right) * right.bits
    if operator == "&" or operator == "and": return left.bits & right.bits
    if operator == "|" or operator == "or": return left.bits | right.bits
    if operator == "^": return left.bits ^ right.bits
    if operator == "<<": return left.bits << right.bits
    if operator == ">>": return if left.negative: ~(~left.bits >> right.bits) else: left.bits >> right.bits
    if integers.equals(left, right):
        return ulong<-strings.is_one_of(operator, "== <= >=")
    return ulong<-strings.is_one_of(operator, if integers.less(left, right): "!= < <=" else: "!= > >=")

function fault(message: str, node: tree.Node, required: bool) -> tree.Node:
    if required:
        source.type_error(message, tree.at(node))
    return tree.nil()

function fold_compound(node: tree.Node) -> tree.Node:
    let receiver = tree.get(node, "receiver")
    if tree.is_a(node, "ArrayLiteral") or tree.is_a(node, "AggregateLiteral"):
        return fold_parts(node)
    if tree.is_a(node, "Member"):
        let whole = require(receiver)
        if tree.is_a(whole, "StringLiteral"):
            let length = tree.text(whole, "value").len
            return if tree.text(node, "member") == "len": result(length, node) else: tree.nil()
        let field = tree.find_named(tree.get(whole, "fields"), tree.text(node, "member"))
        return if tree.exists(field): tree.get(field, "value") else: zero_like(node)
    if tree.is_a(node, "CheckedIndex"):
        let elements = tree.get(require(receiver), "elements")
        let index = ir.value_of(require(tree.get(node, "index")))
        if not integers.within(index, 0, tree.get_int(types.of(receiver), "length")):
            source.type_error("array index is out of bounds", tree.at(node))
        let element = tree.item(elements, int<-index.bits)
        return if tree.exists(element): element else: zero_like(node)
    return tree.nil()

function fold_parts(node: tree.Node) -> tree.Node:
    let folded = ir.typed(tree.tag(node), types.of(node), tree.at(node))
    let key = if tree.is_a(node, "ArrayLiteral"): "elements" else: "fields"
    let parts = tree.set_list(folded, key)
    for index in 0..tree.count(tree.get(node, key)):
        let part = tree.item(tree.get(node, key), index)
        if key == "elements":
            tree.push(parts, require(part))
        else:
            tree.push(parts, ir.named_value(tree.tag(part), tree.text(part, "name"), require(tree.get(part, "value"))))
    return folded
