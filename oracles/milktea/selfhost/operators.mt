# The typing of operators, given their checked operands.
import conversions
import ir
import scope
import source
import strings
import tree
import types

const ARITHMETIC: str = "+ - * / %"
const BITWISE: str = "& | ^"
const EQUALITY: str = "== !="
public const SHIFTS: str = "<< >>"
public const COMPARISONS: str = "== != < <= > >="

public function unary(operator: str, operand: tree.Node, at: tree.Position) -> tree.Node:
    if types.form_of(operand) != (if operator == "not": "bool" else: "integer"):
        source.type_error(strings.fill2("operator {} cannot be applied to {}", operator, types.label_of(operand)), at)
    if operator == "+":
        return ir.cast(operand, types.of(operand))
    return ir.unary(operator, operand, types.of(operand), at)

function mismatch(operator: str, left: tree.Node, right: tree.Node, at: tree.Position):
    let found = strings.fill2("{} and {}", types.label_of(left), types.label_of(right))
    source.type_error(strings.fill2("operator {} cannot be applied to {}", operator, found), at)

public function binary(operator: str, left: tree.Node, right: tree.Node, at: tree.Position) -> tree.Node:
    let forms = strings.fill2("{} {}", types.form_of(left), types.form_of(right))
    var valid = forms == "integer integer"
    if operator == "and" or operator == "or":
        valid = forms == "bool bool"
    else if strings.is_one_of(operator, BITWISE):
        valid = valid and types.same(types.of(left), types.of(right))
    else if strings.is_one_of(operator, EQUALITY):
        let compared = equality(operator, left, right, at)
        return if tree.exists(compared): compared else: numeric(operator, left, right, at)
    else if (operator == "+" or operator == "-") and forms == "ptr integer":
        return pointer_arithmetic(ir.binary(operator, left, right, types.of(left), at))
    else if operator == "+" and forms == "integer ptr":
        return pointer_arithmetic(ir.binary(operator, left, right, types.of(right), at))
    else if not strings.is_one_of(operator, SHIFTS):
        return numeric(operator, left, right, at)
    if not valid:
        mismatch(operator, left, right, at)
    return ir.binary(operator, left, right, types.of(left), at)

function pointer_arithmetic(node: tree.Node) -> tree.Node:
    let at = tree.at(node)
    scope.require_unsafe("pointer arithmetic", at)
    if types.has_form(types.element(types.of(node)), "void opaque"):
        source.type_error(strings.concat("pointer arithmetic needs a sized element, got ", types.label_of(node)), at)
    return node

## Both operands, enums included, are widened to a type that holds either.
function numeric(operator: str, left: tree.Node, right: tree.Node, at: tree.Position) -> tree.Node:
    let first = types.backing(types.of(left))
    let second = types.backing(types.of(right))
    var common = tree.nil()
    if types.is_integer(first) and types.is_integer(second):
        common = types.common_integer(first, second)
    let both_enums = types.form_of(left) == "enum" and types.form_of(right) == "enum"
    if tree.is_nil(common) or (both_enums and not types.same(types.of(left), types.of(right))):
        mismatch(operator, left, right, at)
    let result = if strings.is_one_of(operator, ARITHMETIC): common else: types.primitive("bool")
    return ir.binary(operator, widen(left, common), widen(right, common), result, at)

function widen(value: tree.Node, datatype: tree.Node) -> tree.Node:
    return if types.same(types.of(value), datatype): value else: ir.cast(value, datatype)

## `==` or `!=` on anything but two numbers, or nil.
function equality(operator: str, left: tree.Node, right: tree.Node, at: tree.Position) -> tree.Node:
    let first = types.of(left)
    let second = types.of(right)
    let has_char = types.form(first) == "char" or types.form(second) == "char"
    if has_char and types.has_form(first, "char integer") and types.has_form(second, "char integer"):
        let wide = types.primitive("long")
        return ir.comparison(operator, widen(left, wide), widen(right, wide), at)
    let others = "integer enum struct array span void"
    if types.has_form(first, others) or types.has_form(second, others):
        return tree.nil()
    let datatype = if types.form(second) == "nullable": second else: first
    let new_left = conversions.try_convert(left, datatype)
    let new_right = conversions.try_convert(right, datatype)
    if tree.is_nil(new_left) or tree.is_nil(new_right):
        return tree.nil()
    return ir.comparison(operator, new_left, new_right, at)

public function assigned_value(operator: str, target: tree.Node, value: tree.Node, at: tree.Position) -> tree.Node:
    let datatype = types.of(target)
    if operator == "=":
        return conversions.convert(value, datatype, "assignment")
    let operation = strings.without_suffix(operator, "=")
    var converted = tree.nil()
    if types.is_integer(datatype) and types.is_integer(types.of(value)):
        if strings.is_one_of(operation, ARITHMETIC):
            converted = conversions.try_convert(value, datatype)
        else if strings.is_one_of(operation, SHIFTS) or types.same(datatype, types.of(value)):
            converted = value
    if tree.is_nil(converted):
        mismatch(operator, target, value, at)
    return converted
