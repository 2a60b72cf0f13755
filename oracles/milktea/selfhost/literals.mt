# The typing of literals.
import integers
import ir
import source
import strings
import tree
import types

const SUFFIXES: str = "b byte s short i int l long iz ptr_int ub ubyte us ushort u uint ul ulong z ptr_uint"

public function integer(node: tree.Node, negated: bool, expected: tree.Node) -> tree.Node:
    let has_value = tree.has(node, "magnitude")
    var value = tree.integer(node, "magnitude")
    if negated and (value.bits != 0 or not has_value):
        value = integers.Integer(bits = integers.negate(value.bits), negative = true)
    let candidates = possible_types(tree.text(node, "suffix"), value.negative, expected)
    for index in 0..tree.count(candidates):
        if has_value and types.fits(value, tree.item(candidates, index)):
            return ir.scalar(value.bits, tree.item(candidates, index), tree.at(node))
    let widest = types.label(tree.last(candidates))
    source.type_error(strings.concat("integer literal does not fit in type ", widest), tree.at(node))
    return tree.nil()

function possible_types(suffix: str, negative: bool, expected: tree.Node) -> tree.Node:
    if suffix != "":
        return tree.list_of(types.primitive(strings.lookup(suffix, SUFFIXES)))
    let candidates = tree.list()
    if types.is_integer(expected):
        tree.push(candidates, expected)
        if negative and not types.is_signed(expected):
            return candidates
    tree.push(candidates, types.primitive("int"))
    tree.push(candidates, types.primitive("long"))
    tree.push(candidates, types.primitive("ulong"))
    return candidates

## A plain literal on the left takes the type of what is on its right.
public function adapt(written: tree.Node, value: tree.Node, datatype: tree.Node) -> tree.Node:
    let plain = tree.is_a(written, "IntegerLiteral") and tree.text(written, "suffix") == ""
    if plain and types.is_integer(datatype) and types.fits(ir.value_of(value), datatype):
        return ir.scalar(ir.value_of(value).bits, datatype, tree.at(value))
    return value

public function string(node: tree.Node, expected: tree.Node) -> tree.Node:
    let cstring = tree.flag(node, "cstring") or types.form(expected) == "cstr"
    let result = ir.typed("StringLiteral", types.primitive(if cstring: "cstr" else: "str"), tree.at(node))
    tree.copy(result, "value", node)
    tree.set_flag(result, "cstring", cstring)
    return result
