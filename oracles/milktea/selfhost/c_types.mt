# Spells types in C, and defines those that were used. An array is wrapped in a struct, to copy by value.
import c_names
import strings
import tree
import types

const SPAN_ACCESSOR: str = "\nstatic {}({} span, uintptr_t index) {\n"
    "    return span.data + mt_check_index(index, span.len, \"span index out of bounds\");\n}\n"

var used: tree.Node
var defined: tree.Node

public function begin():
    used = tree.bare("table")
    defined = tree.bare("table")

function spell_primitive(datatype: tree.Node) -> str:
    let name = types.label(datatype)
    if name == "ptr_int": return "intptr_t"
    if name == "ptr_uint": return "uintptr_t"
    if name == "str": return "mt_str"
    if name == "cstr": return "const char *"
    if name == "null": return "void *"
    if not types.is_integer(datatype): return name
    let bits = strings.decimal(8 * types.size(datatype))
    return strings.fill(if types.is_signed(datatype): "int{}_t" else: "uint{}_t", bits)

public function spell(written: tree.Node) -> str:
    let datatype = if types.form(written) == "nullable": tree.get(written, "base") else: types.backing(written)
    if tree.is_a(datatype, "Types::Primitive"):
        return spell_primitive(datatype)
    if types.has_form(datatype, "ptr ref"):
        return declare(types.element(datatype), "*")
    if tree.has(datatype, "c_name"):
        return tree.text(datatype, "c_name")
    let prefix = if types.has_form(datatype, "array span"): "mt_" else: ""
    let name = strings.concat(prefix, tree.text(datatype, "linkage_name"))
    if not tree.has(used, name):
        tree.set(used, name, datatype)
    return name

public function declare(datatype: tree.Node, name: str) -> str:
    let spelled = spell(datatype)
    return strings.fill2(if strings.ends_with(spelled, "*"): "{}{}" else: "{} {}", spelled, name)

public function definitions() -> str:
    var structs: strings.Buffer
    var done = 0
    while done < tree.count(used):  # Defining one type may add others.
        define(tree.item(used, done), structs)
        done += 1
    var output: strings.Buffer
    for index in 0..done:
        let datatype = tree.item(used, index)
        let name = spell(datatype)
        strings.add(output, strings.fill2("typedef struct {} {};\n", name, name))
        if types.form(datatype) == "span":
            let accessor = declare(types.element(datatype), strings.fill("*{}_at", name))
            strings.add(structs, strings.fill2(SPAN_ACCESSOR, accessor, name))
    strings.add(output, strings.contents(structs))
    return strings.contents(output)

function define(datatype: tree.Node, output: ref[strings.Buffer]):
    if not types.has_form(datatype, "struct array span") or tree.has(defined, spell(datatype)):
        return
    tree.set_flag(defined, spell(datatype), true)
    var members: strings.Buffer
    if types.form(datatype) == "array":
        define(types.element(datatype), output)
        let items = strings.fill("items[{}]", strings.decimal(tree.get_int(datatype, "length")))
        strings.add(members, strings.fill("    {};\n", declare(types.element(datatype), items)))
    let fields = types.fields_in(datatype)
    for index in 0..tree.count(fields):
        let field = tree.item(fields, index)
        define(types.of(field), output)
        let name = c_names.escape(tree.text(field, "name"))
        strings.add(members, strings.fill("    {};\n", declare(types.of(field), name)))
    strings.add(output, strings.fill2("\nstruct {} {\n{}};\n", spell(datatype), strings.contents(members)))
