# Interfaces and `extending` blocks, and the methods in them.
import cursor
import known_names
import parse_attributes as attributes
import parse_declarations as declarations
import parse_functions as functions
import parse_types
import strings
import tree

public function interface_declaration() -> tree.Node:
    let node = cursor.named("InterfaceDecl", cursor.name("interface name"))
    tree.set(node, "type_params", functions.type_parameters())
    methods(node)
    return node

public function extending_block() -> tree.Node:
    let node = tree.make("ExtendingBlock", cursor.here())
    tree.copy(node, "line", cursor.previous())
    let extended = parse_types.type_reference()
    tree.copy(node, "column", extended)
    if not tree.is_a(extended, "TypeRef"):
        cursor.error_at("only a named type can be extended", extended)
    tree.set(node, "type_name", extended)
    let names = tree.list()
    collect_plain_names(tree.get(extended, "arguments"), names)
    let mark = known_names.add_parameters(names)
    methods(node)
    known_names.forget_parameters(mark)
    return node

## The plain names among a type's arguments are its parameters. mtc does not look in tuples or `dyn`.
function collect_plain_names(node: tree.Node, names: tree.Node):
    if tree.is_a(node, "TupleType") or tree.is_a(node, "DynType"):
        return
    let parts = tree.get(tree.get(node, "name"), "parts")
    if tree.count(parts) == 1 and tree.count(tree.get(node, "arguments")) == 0 and not tree.flag(node, "nullable"):
        tree.push(names, tree.holding("TypeParam", tree.at(node), "name", tree.last(parts)))
    let children = tree.children(node)
    for index in 0..tree.count(children):
        collect_plain_names(tree.item(children, index), names)

function methods(owner: tree.Node):
    let items = tree.set_list(owner, "methods")
    cursor.open_block()
    while cursor.in_block():
        tree.push(items, method(tree.is_a(owner, "InterfaceDecl")))

function method(in_interface: bool) -> tree.Node:
    let applied = attributes.applications()
    let first = cursor.peek()
    let visibility = declarations.visibility()
    let is_async = cursor.accept("async")
    let kind = if strings.is_one_of(cursor.kind(), "editable static"): cursor.advance() else: tree.nil()
    # mtc takes any name for the keyword.
    if not cursor.accept("identifier"):
        cursor.expect("function", "expected function declaration")
    if in_interface and cursor.kind_of(first) == "public":
        cursor.name("function name")
        cursor.error_at("public is not allowed on interface methods", first)
    let node = if in_interface: required_method() else: functions.definition("MethodDef")
    tree.copy_as(node, "kind", kind, "type")
    tree.set(node, "visibility", visibility)
    tree.set_flag(node, "async", is_async)
    return attributes.attach(node, applied)

function required_method() -> tree.Node:
    let node = functions.head("InterfaceMethodDecl")
    if tree.count(tree.get(node, "type_params")) > 0:
        cursor.error_at(strings.fill("interface method {} cannot be generic", tree.text(node, "name")), node)
    functions.signature(node)
    cursor.end_statement()
    return node
