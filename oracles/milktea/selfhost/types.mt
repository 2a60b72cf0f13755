# Types. Each is a node with a `form`, a `label` that identifies it, and a `linkage_name` for C.
import integers
import source
import strings
import tree

var primitives: tree.Node

public function make(tag: str, shape: str, shown: str, linkage_name: str) -> tree.Node:
    let datatype = tree.bare(tag)
    tree.set_text(datatype, "form", shape)
    tree.set_text(datatype, "label", shown)
    tree.set_text(datatype, "linkage_name", linkage_name)
    return datatype

function add_primitive(name: str, shape: str, bytes: int, has_sign: bool):
    let datatype = make("Types::Primitive", shape, name, name)
    tree.set_text(datatype, "name", name)
    tree.set_int(datatype, "size", bytes)
    tree.set_flag(datatype, "signed", has_sign)
    tree.set(primitives, name, datatype)

public function create_primitives():
    primitives = tree.bare("table")
    add_primitive("byte", "integer", 1, true)
    add_primitive("short", "integer", 2, true)
    add_primitive("int", "integer", 4, true)
    add_primitive("long", "integer", 8, true)
    add_primitive("ptr_int", "integer", 8, true)
    add_primitive("ubyte", "integer", 1, false)
    add_primitive("ushort", "integer", 2, false)
    add_primitive("uint", "integer", 4, false)
    add_primitive("ulong", "integer", 8, false)
    add_primitive("ptr_uint", "integer", 8, false)
    add_primitive("char", "char", 1, true)
    add_primitive("bool", "bool", 1, false)
    add_primitive("void", "void", 1, false)
    add_primitive("str", "str", 16, false)
    add_primitive("cstr", "cstr", 8, false)
    add_primitive("null", "null", 8, false)

public function primitive(name: str) -> tree.Node:
    return tree.get(primitives, name)

## The type of a typed node.
public function of(node: tree.Node) -> tree.Node:
    return tree.get(node, "type")

public function form(datatype: tree.Node) -> str:
    return tree.text(datatype, "form")

public function label(datatype: tree.Node) -> str:
    return tree.text(datatype, "label")

public function form_of(node: tree.Node) -> str:
    return form(of(node))

public function label_of(node: tree.Node) -> str:
    return label(of(node))

public function element(datatype: tree.Node) -> tree.Node:
    return tree.get(datatype, "element")

public function size(datatype: tree.Node) -> int:
    return tree.get_int(datatype, "size")

public function is_signed(datatype: tree.Node) -> bool:
    return tree.flag(datatype, "signed")

## ptr[T], ref[T] or span[T].
public function generic(shape: str, inner: tree.Node) -> tree.Node:
    let linkage_name = strings.fill2("{}_{}", shape, tree.text(inner, "linkage_name"))
    let datatype = make("Types::Generic", shape, strings.fill2("{}[{}]", shape, label(inner)), linkage_name)
    tree.set_text(datatype, "name", shape)
    tree.set(datatype, "element", inner)
    tree.set(datatype, "arguments", tree.list_of(inner))
    tree.set_int(datatype, "size", if shape == "span": 16 else: 8)
    return datatype

public function array_of(inner: tree.Node, length: int) -> tree.Node:
    let datatype = generic("array", inner)
    let argument = tree.bare("Types::LiteralTypeArg")
    tree.set_int(argument, "value", length)
    tree.push(tree.get(datatype, "arguments"), argument)
    tree.set_int(datatype, "length", length)
    let digits = strings.decimal(length)
    tree.set_text(datatype, "label", strings.fill2("array[{}, {}]", label(inner), digits))
    tree.set_text(datatype, "linkage_name", strings.fill2("array_{}_{}", digits, tree.text(inner, "linkage_name")))
    return datatype

public function nullable(base: tree.Node) -> tree.Node:
    let linkage_name = strings.concat("nullable_", tree.text(base, "linkage_name"))
    let datatype = make("Types::Nullable", "nullable", strings.concat(label(base), "?"), linkage_name)
    tree.set(datatype, "base", base)
    tree.set_int(datatype, "size", 8)
    return datatype

public function same(left: tree.Node, right: tree.Node) -> bool:
    return label(left) == label(right)

public function has_form(datatype: tree.Node, forms: str) -> bool:
    return strings.is_one_of(form(datatype), forms)

public function is_integer(datatype: tree.Node) -> bool:
    return form(datatype) == "integer"

public function is_scalar(datatype: tree.Node) -> bool:
    return has_form(datatype, "integer char bool enum")

public function is_pointer(datatype: tree.Node) -> bool:
    return has_form(datatype, "ptr cstr nullable ref")

## The integer type behind an enum; any other type itself.
public function backing(datatype: tree.Node) -> tree.Node:
    return if form(datatype) == "enum": tree.get(datatype, "backing") else: datatype

## What is left of a value that is stored in a scalar type.
public function wrap(bits: ulong, datatype: tree.Node) -> integers.Integer:
    let storage = backing(datatype)
    if form(storage) == "bool":
        return integers.from_int(int<-(bits != 0))
    let unused = 64 - 8 * size(storage)
    let raised = bits << unused
    if is_signed(storage):
        return integers.from_signed(ulong<-((long<-raised) >> unused))
    return integers.from_unsigned(raised >> unused)

public function fits(value: integers.Integer, datatype: tree.Node) -> bool:
    return integers.equals(wrap(value.bits, datatype), value)

## Whether one integer type holds every value of another.
public function widens(origin: tree.Node, target: tree.Node) -> bool:
    if is_signed(origin) == is_signed(target):
        return size(origin) <= size(target)
    return is_signed(target) and size(origin) < size(target)

public function common_integer(left: tree.Node, right: tree.Node) -> tree.Node:
    let candidates = array[tree.Node, 5](left, right, primitive("short"), primitive("int"), primitive("long"))
    for index in 0..5:
        if widens(left, candidates[index]) and widens(right, candidates[index]):
            return candidates[index]
    return tree.nil()

## A node with a name and a type, such as a field or a parameter.
public function typed_name(tag: str, name: str, datatype: tree.Node) -> tree.Node:
    let node = tree.bare(tag)
    tree.set_text(node, "name", name)
    tree.set(node, "type", datatype)
    return node

public function fields_in(datatype: tree.Node) -> tree.Node:
    if not has_form(datatype, "str span"):
        return tree.get(datatype, "fields")
    let inner = if form(datatype) == "str": primitive("char") else: element(datatype)
    let fields = tree.list_of(typed_name("Field", "data", generic("ptr", inner)))
    tree.push(fields, typed_name("Field", "len", primitive("ptr_uint")))
    return fields

## The size that C gives the type on a 64-bit machine.
public function size_in_c(datatype: tree.Node, at: tree.Position, depth: int) -> ulong:
    source.check_nesting("sema", depth, at)
    if form(datatype) == "array":
        return size_in_c(element(datatype), at, depth + 1) * tree.integer(datatype, "length").bits
    if form(datatype) == "struct" and not tree.has(datatype, "size"):
        measure(datatype, at, depth)
    return tree.integer(backing(datatype), "size").bits

function alignment_of(datatype: tree.Node) -> int:
    if form(datatype) == "array":
        return alignment_of(element(datatype))
    if form(datatype) == "struct":
        return tree.get_int(datatype, "alignment")
    return if size(backing(datatype)) < 8: size(backing(datatype)) else: 8

function measure(datatype: tree.Node, at: tree.Position, depth: int):
    let fields = tree.get(datatype, "fields")
    if tree.flag(datatype, "measuring") or tree.is_nil(fields):
        source.type_error(strings.fill("struct {} contains itself", label(datatype)), at)
    tree.set_flag(datatype, "measuring", true)
    var total: ulong = 0
    var alignment = 1
    for index in 0..tree.count(fields):
        let field_type = of(tree.item(fields, index))
        let field_size = size_in_c(field_type, at, depth + 1)
        total = round_up(total, alignment_of(field_type)) + field_size
        if alignment_of(field_type) > alignment:
            alignment = alignment_of(field_type)
    tree.set(datatype, "size", tree.number(integers.from_unsigned(round_up(total, alignment))))
    tree.set_int(datatype, "alignment", alignment)

function round_up(total: ulong, alignment: int) -> ulong:
    let step = ulong<-alignment
    return (total + step - 1) / step * step
