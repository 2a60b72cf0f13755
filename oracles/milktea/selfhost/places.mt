# Fields, elements and addresses, given their checked operands.
import check_types
import integers
import ir
import scope
import source
import strings
import tree
import types

public function read_through(pointer: tree.Node) -> tree.Node:
    let datatype = types.of(pointer)
    let at = tree.at(pointer)
    if not types.has_form(datatype, "ptr ref"):
        source.type_error(strings.concat("read expects ref[...] or ptr[...], got ", types.label(datatype)), at)
    if types.form(datatype) == "ptr":
        scope.require_unsafe("raw pointer dereference", at)
    check_types.require_value(types.element(datatype), at)
    return ir.dereference(pointer)

public function member(owner: tree.Node, name: str, at: tree.Position) -> tree.Node:
    let receiver = if types.has_form(types.of(owner), "ptr ref"): read_through(owner) else: owner
    let field = tree.find_named(types.fields_in(types.of(receiver)), name)
    if tree.is_nil(field):
        source.type_error(strings.fill2("cannot access member {} of {}", name, types.label_of(receiver)), at)
    let node = ir.typed("Member", types.of(field), at)
    tree.set(node, "receiver", receiver)
    tree.set_text(node, "member", name)
    return node

public function element(receiver: tree.Node, index: tree.Node, at: tree.Position) -> tree.Node:
    let datatype = types.of(receiver)
    if not types.is_integer(types.of(index)):
        source.type_error(strings.concat("index must be an integer type, got ", types.label_of(index)), tree.at(index))
    var tag = "CheckedSpanIndex"
    if types.form(datatype) == "ptr":
        scope.require_unsafe("pointer indexing", at)
        check_types.require_value(types.element(datatype), at)
        tag = "Index"
    else if types.form(datatype) == "array":
        check_array_index(receiver, index, at)
        tag = "CheckedIndex"
    else if types.form(datatype) != "span":
        source.type_error(strings.concat("cannot index ", types.label(datatype)), at)
    let node = ir.typed(tag, types.element(datatype), at)
    tree.set(node, "receiver", receiver)
    tree.set(node, "index", index)
    return node

function check_array_index(receiver: tree.Node, index: tree.Node, at: tree.Position):
    if not ir.is_addressable(receiver):
        source.type_error("safe array indexing requires an addressable array value", at)
    let length = tree.get_int(types.of(receiver), "length")
    if tree.is_a(index, "IntegerLiteral") and not integers.within(ir.value_of(index), 0, length):
        let shown = integers.show(ir.value_of(index))
        let message = strings.fill2("array index {} is out of bounds for {}", shown, types.label_of(receiver))
        source.type_error(message, tree.at(index))

## The place as the target of a store, where a variable known not to be null may be set to null.
public function writable(place: tree.Node) -> tree.Node:
    let symbol = tree.get(ir.storage_of(place), "symbol")
    if not ir.is_mutable(place):
        let name = tree.text(symbol, "name")
        let what = if tree.exists(symbol): strings.concat("immutable ", name) else: "a temporary value"
        source.type_error(strings.concat("cannot assign to ", what), tree.at(place))
    return if tree.is_a(place, "Name"): ir.name(symbol, tree.at(place)) else: place

public function address(place: tree.Node, form: str) -> tree.Node:
    return ir.address_of(writable(if types.form_of(place) == "ref": ir.dereference(place) else: place), form)
