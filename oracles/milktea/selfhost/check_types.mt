# Turns the types that a program writes into types.
import integers
import ir
import parse_types
import scope
import source
import strings
import tree
import types
import vocabulary

const MAX_ARRAY_LENGTH: int = 2147483647

public function named_symbol(reference: tree.Node) -> tree.Node:
    let parts = tree.get(tree.get(reference, "name"), "parts")
    if tree.count(parts) == 2 and tree.exists(scope.imported(tree.text_at(parts, 0))):
        return scope.exported(tree.text_at(parts, 0), tree.text_at(parts, 1), tree.at(reference))
    return scope.module_symbol(tree.join(parts, "."))

public function any_type(reference: tree.Node) -> tree.Node:
    let at = tree.at(reference)
    if not tree.is_a(reference, "TypeRef"):
        source.type_error("expected a type", at)
    let name = parse_types.dotted(tree.get(reference, "name"))
    let symbol = named_symbol(reference)
    let arguments = tree.get(reference, "arguments")
    let is_generic = strings.is_one_of(name, vocabulary.CORE_GENERICS)
    var datatype = tree.nil()
    if is_generic and tree.count(arguments) > 0:
        datatype = generic_type(name, arguments, at)
    else if strings.is_one_of(name, vocabulary.CORE_TYPES):
        datatype = types.primitive(name)
    else if scope.role(symbol) == "type":
        datatype = scope.type_of(symbol, at)
    else if strings.is_one_of(name, vocabulary.OTHER_TYPES):
        source.unsupported(strings.concat(name, " type"), at)
    else:
        source.type_error(strings.concat("unknown type ", name), at)
    if tree.count(arguments) > 0 and not is_generic:
        source.type_error(strings.fill("type {} takes no arguments", name), at)
    if not tree.flag(reference, "nullable"):
        return datatype
    if types.form(datatype) == "ref":
        source.type_error("ref types are non-null and cannot be nullable", at)
    if not types.has_form(datatype, "ptr cstr"):
        source.unsupported("nullable value", at)
    return types.nullable(datatype)

public function generic_type(name: str, arguments: tree.Node, at: tree.Position) -> tree.Node:
    if tree.count(arguments) != (if name == "array": 2 else: 1):
        source.type_error(strings.concat("wrong number of type arguments for ", name), at)
    let first = tree.get(tree.item(arguments, 0), "value")
    let element = if name == "ptr": storable(any_type(first), at) else: stored_type(first)
    if name == "array":
        return types.array_of(element, array_length(tree.get(tree.item(arguments, 1), "value")))
    return types.generic(name, element)

function array_length(argument: tree.Node) -> int:
    var length = tree.integer(argument, "magnitude")
    if tree.is_a(argument, "TypeRef"):
        let symbol = named_symbol(argument)
        if not tree.has(symbol, "constant") or not types.is_integer(types.of(symbol)):
            source.type_error("array length must be an integer constant", tree.at(argument))
        length = ir.value_of(tree.get(symbol, "constant"))
    if length.bits == 0 or length.negative or integers.less(integers.from_int(MAX_ARRAY_LENGTH), length):
        let limit = strings.decimal(MAX_ARRAY_LENGTH)
        source.type_error(strings.concat("array length must be between 1 and ", limit), tree.at(argument))
    return int<-length.bits

public function require_value(datatype: tree.Node, at: tree.Position) -> tree.Node:
    if types.form(datatype) == "opaque":
        source.unsupported("opaque value", at)
    if types.has_form(datatype, "void null"):
        source.type_error(strings.concat(types.label(datatype), " is not the type of a value"), at)
    return datatype

function storable(datatype: tree.Node, at: tree.Position) -> tree.Node:
    if types.form(datatype) == "ref":
        source.type_error(strings.concat(types.label(datatype), " cannot be stored"), at)
    return datatype

## The type of a parameter or a local.
public function value_type(reference: tree.Node) -> tree.Node:
    return require_value(any_type(reference), tree.at(reference))

## The type of something that may outlive a call.
public function stored_type(reference: tree.Node) -> tree.Node:
    return storable(value_type(reference), tree.at(reference))
