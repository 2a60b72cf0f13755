# Makes and inspects the typed expressions and statements of the IR.
import integers
import strings
import tree
import types

public function typed(tag: str, datatype: tree.Node, at: tree.Position) -> tree.Node:
    let node = tree.make(tag, at)
    tree.set(node, "type", datatype)
    return node

public function scalar(bits: ulong, datatype: tree.Node, at: tree.Position) -> tree.Node:
    let is_bool = types.form(datatype) == "bool"
    let node = typed(if is_bool: "BooleanLiteral" else: "IntegerLiteral", datatype, at)
    tree.set(node, "value", if is_bool: tree.boolean(bits != 0) else: tree.number(types.wrap(bits, datatype)))
    return node

public function value_of(literal: tree.Node) -> integers.Integer:
    return tree.integer(literal, "value")

public function name(symbol: tree.Node, at: tree.Position) -> tree.Node:
    let node = typed("Name", types.of(symbol), at)
    tree.set(node, "name", tree.get(symbol, "linkage_name"))
    tree.set(node, "symbol", symbol)
    return node

public function cast(value: tree.Node, datatype: tree.Node) -> tree.Node:
    let node = typed("Cast", datatype, tree.at(value))
    tree.set(node, "target_type", datatype)
    tree.set(node, "expression", value)
    return node

public function unary(operator: str, operand: tree.Node, datatype: tree.Node, at: tree.Position) -> tree.Node:
    let node = typed("Unary", datatype, at)
    tree.set_text(node, "operator", operator)
    tree.set(node, "operand", operand)
    return node

public function binary(
    operator: str, left: tree.Node, right: tree.Node, datatype: tree.Node, at: tree.Position
) -> tree.Node:
    let node = typed("Binary", datatype, at)
    tree.set_text(node, "operator", operator)
    tree.set(node, "left", left)
    tree.set(node, "right", right)
    return node

public function comparison(operator: str, left: tree.Node, right: tree.Node, at: tree.Position) -> tree.Node:
    return binary(operator, left, right, types.primitive("bool"), at)

public function call(callee: str, arguments: tree.Node, datatype: tree.Node, at: tree.Position) -> tree.Node:
    let node = typed("Call", datatype, at)
    tree.set_text(node, "callee", callee)
    tree.set(node, "arguments", arguments)
    return node

public function dereference(pointer: tree.Node) -> tree.Node:
    return unary("*", pointer, types.element(types.of(pointer)), tree.at(pointer))

public function address_of(place: tree.Node, form: str) -> tree.Node:
    let node = typed("AddressOf", types.generic(form, types.of(place)), tree.at(place))
    tree.set(node, "expression", place)
    return node

## A field of an aggregate literal, or a member of an enum.
public function named_value(tag: str, label: str, value: tree.Node) -> tree.Node:
    let node = tree.bare(tag)
    tree.set_text(node, "name", label)
    tree.set(node, "value", value)
    return node

## A statement or a declaration with one field set so far.
public function statement(tag: str, key: str, value: tree.Node, at: tree.Position) -> tree.Node:
    let node = tree.make(tag, at)
    tree.set(node, key, value)
    tree.set_int(node, "line", at.line)
    tree.set_text(node, "path", at.path)
    return node

public function declaration(tag: str, symbol: tree.Node, value: tree.Node, at: tree.Position) -> tree.Node:
    let node = statement(tag, "value", value, at)
    tree.copy(node, "name", symbol)
    tree.copy(node, "linkage_name", symbol)
    tree.copy(node, "type", symbol)
    return node

public function assignment(target: tree.Node, operator: str, value: tree.Node, at: tree.Position) -> tree.Node:
    let node = statement("Assignment", "target", target, at)
    tree.set_text(node, "operator", operator)
    tree.set(node, "value", value)
    return node

## The variable, dereference or temporary value of which a field or an element is a part.
public function storage_of(place: tree.Node) -> tree.Node:
    var storage = place
    while tree.is_a(storage, "Member") or tree.is_a(storage, "CheckedIndex"):
        storage = tree.get(storage, "receiver")
    return storage

public function is_addressable(place: tree.Node) -> bool:
    let storage = storage_of(place)
    if tree.is_a(storage, "Unary"):
        return tree.text(storage, "operator") == "*"
    return strings.is_one_of(tree.tag(storage), "Name Index CheckedSpanIndex")

public function is_mutable(place: tree.Node) -> bool:
    let storage = storage_of(place)
    return if tree.is_a(storage, "Name"): tree.flag(tree.get(storage, "symbol"), "mutable") else: is_addressable(place)
