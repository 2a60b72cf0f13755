# Implicit conversions and casts. Each conversion that changes a type is a Cast in the IR.
import constants
import integers
import ir
import scope
import source
import strings
import tree
import types

public function try_convert(value: tree.Node, target: tree.Node) -> tree.Node:
    let origin = types.of(value)
    if types.same(origin, target):
        return value
    if types.form(target) == "nullable":
        if types.form(origin) == "null":
            return ir.typed("NullLiteral", target, tree.at(value))
        return if types.same(origin, tree.get(target, "base")): ir.cast(value, target) else: tree.nil()
    if types.form(target) == "char" and types.is_integer(types.backing(origin)):
        let code = constants.fold(value, false)
        let fits = tree.is_nil(code) or integers.within(ir.value_of(code), -128, 256)
        return if fits: ir.cast(value, target) else: tree.nil()
    if not types.is_integer(origin) or not types.is_integer(target):
        return tree.nil()
    if types.widens(origin, target):
        return ir.cast(value, target)
    let constant = constants.fold(value, false)
    if tree.exists(constant) and types.fits(ir.value_of(constant), target):
        return ir.scalar(ir.value_of(constant).bits, target, tree.at(value))
    return tree.nil()

public function convert(value: tree.Node, target: tree.Node, what: str) -> tree.Node:
    let converted = try_convert(value, target)
    if tree.is_nil(converted):
        let message = strings.fill3("{} expects {}, got {}", what, types.label(target), types.label_of(value))
        source.type_error(message, tree.at(value))
    return converted

## A call also borrows variables, views arrays as spans and, into C, forgets what a pointer points to.
public function convert_argument(value: tree.Node, parameter: tree.Node, callee: tree.Node) -> tree.Node:
    let origin = types.of(value)
    let target = types.of(parameter)
    if types.form(target) == "ref" and types.same(origin, types.element(target)) and ir.is_mutable(value):
        return ir.address_of(value, "ref")
    if types.form(target) == "span" and types.form(origin) == "array" and ir.is_addressable(value):
        if types.same(types.element(origin), types.element(target)):
            return view(value, target)
    if tree.flag(callee, "external") and crosses_into_c(origin, target):
        return ir.cast(value, target)
    let what = strings.fill2("argument {} to {}", tree.text(parameter, "name"), tree.text(callee, "name"))
    return convert(value, target, what)

function view(value: tree.Node, target: tree.Node) -> tree.Node:
    let data = ir.cast(ir.address_of(value, "ptr"), types.generic("ptr", types.element(target)))
    let length = ir.scalar(tree.integer(types.of(value), "length").bits, types.primitive("ptr_uint"), tree.at(value))
    let node = ir.typed("AggregateLiteral", target, tree.at(value))
    let fields = tree.set_list(node, "fields")
    tree.push(fields, ir.named_value("AggregateField", "data", data))
    tree.push(fields, ir.named_value("AggregateField", "len", length))
    return node

function crosses_into_c(origin: tree.Node, target: tree.Node) -> bool:
    if types.form(origin) == "enum":
        return types.same(types.backing(origin), target)
    if types.form(origin) == "ptr":
        return strings.is_one_of(types.label(target), "ptr[void] ptr[void]?")
    return types.form(tree.get(origin, "base")) == "ptr" and types.label(target) == "ptr[void]?"

public function written_cast(value: tree.Node, target: tree.Node, at: tree.Position) -> tree.Node:
    let origin = types.of(value)
    if types.is_pointer(origin) and types.is_pointer(target):
        if not types.same(origin, target):
            scope.require_unsafe("pointer cast", at)
    else if not types.is_scalar(origin) or not types.is_scalar(target):
        if types.same(origin, target):
            return value
        let found = strings.fill2("{} -> {}", types.label(origin), types.label(target))
        source.type_error(strings.concat("cast requires compatible types, got ", found), at)
    let node = ir.cast(value, target)
    tree.set_flag(node, "written", true)
    return node

function nullable_form(datatype: tree.Node) -> tree.Node:
    return if types.has_form(datatype, "ptr cstr"): types.nullable(datatype) else: tree.nil()

## The type to which both branches of an `if` expression convert, or nil.
public function common_type(first: tree.Node, second: tree.Node, expected: tree.Node) -> tree.Node:
    let left = types.of(first)
    let right = types.of(second)
    let both_integers = types.is_integer(left) and types.is_integer(right)
    let wider = if both_integers: types.common_integer(left, right) else: tree.nil()
    let candidates = array[tree.Node, 6](expected, wider, left, right, nullable_form(left), nullable_form(right))
    for index in 0..6:
        let candidate = candidates[index]
        if tree.exists(candidate) and tree.exists(try_convert(first, candidate)):
            if tree.exists(try_convert(second, candidate)):
                return candidate
    return tree.nil()
