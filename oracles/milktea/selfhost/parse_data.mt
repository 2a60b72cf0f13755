# The declarations of data: structs, events, unions, variants, enums, flags and opaque types.
import cursor
import parse_attributes as attributes
import parse_declarations as declarations
import parse_expressions as expressions
import parse_functions as functions
import parse_types
import strings
import tree

function implemented(node: tree.Node):
    if cursor.accept("implements"):
        let names = tree.set_list(node, "implements")
        while tree.count(names) == 0 or cursor.accept(","):
            tree.push(names, parse_types.interface_name())

function c_name(node: tree.Node):
    if cursor.accept("="):
        tree.copy_as(node, "c_name", cursor.expect("cstring", "expected C string literal after '='"), "literal")

function field() -> tree.Node:
    let node = cursor.named_only("Field", cursor.word("field name"))
    cursor.expect(":", "expected ':' after field name")
    tree.set(node, "type", parse_types.type_reference())
    return node

public function opaque_declaration() -> tree.Node:
    let node = cursor.named("OpaqueDecl", cursor.name("opaque type name"))
    implemented(node)
    c_name(node)
    cursor.end_statement()
    return node

public function struct_declaration() -> tree.Node:
    cursor.descend()
    let node = cursor.named("StructDecl", cursor.name("struct name"))
    if cursor.accept("["):
        struct_parameters(node)
    implemented(node)
    c_name(node)
    cursor.open_block()
    while cursor.in_block():
        struct_member(node)
    cursor.ascend()
    return node

function struct_parameters(node: tree.Node):
    let items = tree.list()
    while cursor.in_list(items, "]"):
        let is_lifetime = cursor.kind() == "@"
        tree.push(items, if is_lifetime: parse_types.lifetime() else: functions.type_parameter())
        tree.push_to(node, if is_lifetime: "lifetime_params" else: "type_params", tree.last(items))
    cursor.close("]", "struct parameters")

function struct_member(owner: tree.Node):
    let applied = attributes.applications()
    if cursor.kind() == "public" and not strings.is_one_of(cursor.next_kind(), "event struct"):
        cursor.error("public is only allowed on struct events")
    let visibility = declarations.visibility()
    let key = if cursor.accept("event"): "events" else: if cursor.accept("struct"): "nested_types" else: "fields"
    let node = if key == "events": event_declaration() else: if key == "fields": struct_field() else: struct_declaration()
    tree.set(node, "visibility", visibility)
    tree.push_to(owner, key, attributes.attach(node, applied))

function struct_field() -> tree.Node:
    let node = field()
    tree.place(node, tree.at(node))
    cursor.end_statement()
    return node

public function event_declaration() -> tree.Node:
    let node = cursor.named("EventDecl", cursor.name("event name"))
    cursor.expect("[", "expected '[' after event name")
    tree.copy_as(node, "capacity", cursor.expect("integer", "expected positive integer capacity"), "literal")
    cursor.close("]", "event capacity")
    if cursor.accept("("):
        tree.set(node, "payload_type", parse_types.type_reference())
        cursor.close(")", "event payload type")
    cursor.end_statement()
    return node

public function union_declaration() -> tree.Node:
    let node = cursor.named("UnionDecl", cursor.name("union name"))
    c_name(node)
    cursor.open_block()
    while cursor.in_block():
        tree.push_to(node, "fields", field())
        cursor.end_statement()
    return node

public function variant_declaration() -> tree.Node:
    let node = cursor.named("VariantDecl", cursor.name("variant name"))
    tree.set(node, "type_params", functions.type_parameters())
    cursor.open_block()
    while cursor.in_block():
        tree.push_to(node, "arms", variant_arm())
    return node

function variant_arm() -> tree.Node:
    let node = cursor.named_only("VariantArm", cursor.word("variant arm name"))
    let fields = tree.set_list(node, "fields")
    if cursor.accept("("):
        while cursor.in_list(fields, ")"):
            tree.push(fields, field())
        cursor.close(")", "variant arm fields")
    cursor.end_statement()
    return node

## An enum, or flags.
public function enumeration(tag: str) -> tree.Node:
    let node = cursor.named(tag, cursor.name("declaration name"))
    cursor.expect(":", "expected ':' after declaration name")
    tree.set(node, "backing_type", if cursor.kind() == "newline": implied_int(node) else: parse_types.type_reference())
    cursor.skip_newlines()
    cursor.expect("indent", "expected indented declaration body")
    while cursor.in_block():
        let member = cursor.named("EnumMember", cursor.word("member name"))
        if cursor.accept("="):
            tree.set(member, "value", expressions.expression())
        cursor.end_statement()
        tree.push_to(node, "members", member)
    return node

## mtc gives the implied type the length of the enum's name, plus one, as its column.
function implied_int(owner: tree.Node) -> tree.Node:
    let node = tree.placed("TypeRef", tree.at(owner))
    tree.set(node, "name", parse_types.name_node(tree.list_of(tree.string("int")), tree.at(owner)))
    tree.set_int(node, "column", strings.length(tree.text(owner, "name")) + 1)
    return node
