# Checks a program: declares every name, gives each declaration its type, then checks function bodies.
import c_names
import check_expressions as expressions
import check_statements
import check_types
import constants
import flow
import integers
import ir
import scope
import source
import strings
import tree
import types
import vocabulary

const ROLES: str = "ConstDecl value VarDecl value FunctionDef function ExternFunctionDecl function "
    "StructDecl type EnumDecl type OpaqueDecl type TypeAliasDecl type"

## The symbols of all modules, in the order of their declarations.
public function check_program(modules: tree.Node) -> tree.Node:
    types.create_primitives()
    scope.begin()
    let symbols = tree.list()
    for index in 0..tree.count(modules):
        collect(tree.item(modules, index), symbols)
    for index in 0..tree.count(symbols):
        declare(tree.item(symbols, index))
    for index in 0..tree.count(symbols):
        resolve(tree.item(symbols, index), 0)
    for index in 0..tree.count(symbols):
        let symbol = tree.item(symbols, index)
        if tree.is_a(declaration_of(symbol), "StructDecl"):
            types.size_in_c(types.of(symbol), tree.at(symbol), 0)
    for index in 0..tree.count(symbols):
        let symbol = tree.item(symbols, index)
        if tree.is_a(declaration_of(symbol), "FunctionDef"):
            function_body(symbol)
    return symbols

function declaration_of(symbol: tree.Node) -> tree.Node:
    return tree.get(symbol, "declaration")

function name_of(node: tree.Node) -> str:
    return tree.text(node, "name")

## External functions keep their names in C, so they take them before anything else can.
function collect(owner: tree.Node, symbols: tree.Node):
    let declarations = tree.get(tree.get(owner, "file"), "declarations")
    for index in 0..tree.count(declarations):
        let node = tree.item(declarations, index)
        let symbol = tree.make("Symbol", tree.at(node))
        tree.copy(symbol, "name", node)
        tree.set_text(symbol, "role", strings.lookup(tree.tag(node), ROLES))
        tree.set(symbol, "module", owner)
        tree.set(symbol, "declaration", node)
        tree.set_flag(symbol, "mutable", tree.is_a(node, "VarDecl"))
        if tree.is_a(node, "ExternFunctionDecl"):
            tree.set_flag(symbol, "external", true)
            tree.set_text(symbol, "linkage_name", name_of(node))
            tree.set_flag(scope.global_names, name_of(node), true)
        tree.push(symbols, symbol)

function declare(symbol: tree.Node):
    let owner = tree.get(symbol, "module")
    let tag = tree.tag(declaration_of(symbol))
    let name = name_of(symbol)
    let at = tree.at(symbol)
    if tree.has(tree.get(owner, "symbols"), name):
        source.type_error(strings.concat("duplicate declaration ", name), at)
    if strings.is_one_of(name, vocabulary.CORE_TYPES):
        source.type_error(strings.concat("declaration uses reserved built-in type name ", name), at)
    let in_external_file = tree.text(tree.get(owner, "file"), "module_kind") == ":raw-module"
    if in_external_file and strings.is_one_of(tag, "StructDecl EnumDecl"):
        source.unsupported("external struct or enum", at)
    if not tree.flag(symbol, "external"):
        let qualified = c_names.qualify(name_of(owner), name)
        tree.set_text(symbol, "linkage_name", c_names.claim(qualified, scope.global_names, tree.nil()))
    if tag == "StructDecl":
        give_nominal_type(symbol, "Types::Struct", "struct")
    else if tag == "OpaqueDecl":
        give_nominal_type(symbol, "Types::Opaque", "opaque")
    tree.set(tree.get(owner, "symbols"), name, symbol)

function give_nominal_type(symbol: tree.Node, tag: str, form: str):
    let module_name = name_of(tree.get(symbol, "module"))
    let label = strings.fill2("{}.{}", module_name, name_of(symbol))
    let datatype = types.make(tag, form, label, tree.text(symbol, "linkage_name"))
    tree.copy(datatype, "name", symbol)
    tree.set_text(datatype, "module_name", module_name)
    tree.copy(datatype, "c_name", declaration_of(symbol))
    tree.set(symbol, "type", datatype)

function resolve(symbol: tree.Node, depth: int):
    if tree.flag(symbol, "visited"):
        return
    tree.set_flag(symbol, "visited", true)
    let node = declaration_of(symbol)
    let owner = tree.get(symbol, "module")
    let parts = if scope.role(symbol) == "function": signature_parts(node) else: tree.list_of(node)
    for index in 0..tree.count(parts):
        resolve_mentioned(owner, tree.item(parts, index), depth + 1)
    scope.enter(owner)
    if scope.role(symbol) == "function":
        signature(symbol)
    else if scope.role(symbol) == "value":
        module_value(symbol)
    else if tree.is_a(node, "TypeAliasDecl"):
        tree.set(symbol, "type", check_types.any_type(tree.get(node, "target")))
    else if tree.is_a(node, "StructDecl"):
        struct_fields(symbol)
    else if tree.is_a(node, "EnumDecl"):
        enum_members(symbol)

function signature_parts(node: tree.Node) -> tree.Node:
    let parts = tree.children(tree.get(node, "params"))
    if tree.has(node, "return_type"):
        tree.push(parts, tree.get(node, "return_type"))
    return parts

## Declarations come in any order, so those that one mentions are resolved before it.
function resolve_mentioned(owner: tree.Node, node: tree.Node, depth: int):
    source.check_nesting("sema", depth, tree.at(node))
    scope.enter(owner)
    let symbol = if tree.is_a(node, "TypeRef"): check_types.named_symbol(node) else: scope.symbol_of(node)
    if tree.exists(symbol):
        resolve(symbol, depth)
    let children = tree.children(node)
    for index in 0..tree.count(children):
        resolve_mentioned(owner, tree.item(children, index), depth + 1)

function signature(symbol: tree.Node):
    let node = declaration_of(symbol)
    let name = name_of(symbol)
    let is_external = tree.flag(symbol, "external")
    let params = tree.set_list(symbol, "params")
    for index in 0..tree.count(tree.get(node, "params")):
        let parameter = tree.item(tree.get(node, "params"), index)
        let at = tree.at(parameter)
        let datatype = check_types.value_type(types.of(parameter))
        if tree.exists(tree.find_named(params, name_of(parameter))):
            source.type_error(strings.fill2("duplicate parameter {} in {}", name_of(parameter), name), at)
        if is_external and types.has_form(datatype, "ref array"):
            source.type_error(strings.fill2("external function {} cannot take {}", name, types.label(datatype)), at)
        let checked = ir.typed("Param", datatype, at)
        tree.copy(checked, "name", parameter)
        tree.push(params, checked)
    var result = types.primitive("void")
    if tree.has(node, "return_type"):
        result = check_types.any_type(tree.get(node, "return_type"))
    if types.form(result) == "ref" or (is_external and types.form(result) == "array"):
        source.type_error(strings.fill2("function {} cannot return {}", name, types.label(result)), tree.at(node))
    if types.form(result) != "void":
        check_types.require_value(result, tree.at(node))
    tree.set(symbol, "type", result)

function module_value(symbol: tree.Node):
    let node = declaration_of(symbol)
    if not tree.has(node, "type"):
        source.type_error(strings.fill("module variable {} requires an explicit type", name_of(node)), tree.at(node))
    let datatype = check_types.stored_type(types.of(node))
    var value = ir.typed("ZeroInit", datatype, tree.at(node))
    if tree.has(node, "value"):
        value = constants.require(expressions.check_as(tree.get(node, "value"), datatype, name_of(node)))
    tree.set(symbol, "value", value)
    tree.set(symbol, "type", datatype)
    if not tree.flag(symbol, "mutable"):
        tree.set(symbol, "constant", value)

function struct_fields(symbol: tree.Node):
    let written = tree.get(declaration_of(symbol), "fields")
    let fields = tree.list()
    for index in 0..tree.count(written):
        let field = tree.item(written, index)
        if tree.exists(tree.find_named(fields, name_of(field))):
            source.type_error(strings.fill2("duplicate field {}.{}", name_of(symbol), name_of(field)), tree.at(field))
        let datatype = check_types.value_type(types.of(field))
        if types.form(datatype) == "ref":
            source.unsupported("ref field", tree.at(field))
        tree.push(fields, types.typed_name("Field", name_of(field), datatype))
    tree.set(types.of(symbol), "fields", fields)

function enum_members(symbol: tree.Node):
    let backing = check_types.any_type(tree.get(declaration_of(symbol), "backing_type"))
    if not types.is_integer(backing):
        let found = types.label(backing)
        let message = strings.fill2("enum {} needs an integer backing type, got {}", name_of(symbol), found)
        source.type_error(message, tree.at(symbol))
    let written = tree.get(declaration_of(symbol), "members")
    let members = tree.list()
    var previous = integers.from_int(-1)
    for index in 0..tree.count(written):
        let member = tree.item(written, index)
        let label = strings.fill2("member {}.{}", name_of(symbol), name_of(member))
        if tree.exists(tree.find_named(members, name_of(member))):
            source.type_error(strings.concat("duplicate ", label), tree.at(member))
        var value = ir.scalar(previous.bits + 1, backing, tree.at(member))
        if tree.has(member, "value"):
            value = constants.require(expressions.check_as(tree.get(member, "value"), backing, label))
        else if not integers.less(previous, ir.value_of(value)):
            source.type_error(strings.fill2("{} does not fit in type {}", label, types.label(backing)), tree.at(member))
        tree.push(members, ir.named_value("EnumMember", name_of(member), value))
        previous = ir.value_of(value)
    give_nominal_type(symbol, "Types::Enum", "enum")
    tree.set(types.of(symbol), "backing", backing)
    tree.set(types.of(symbol), "members", members)

function function_body(symbol: tree.Node):
    scope.enter_function(symbol)
    let params = tree.get(symbol, "params")
    for index in 0..tree.count(params):
        let parameter = tree.item(params, index)
        tree.copy(parameter, "linkage_name", scope.declare(name_of(parameter), types.of(parameter), tree.at(parameter)))
    let body = check_statements.block(tree.get(declaration_of(symbol), "body"))
    tree.set(symbol, "body", body)
    if types.form_of(symbol) != "void" and not flow.exits(body):
        let message = strings.fill("function '{}' does not always return a value", name_of(symbol))
        source.error("missing-return", message, tree.at(symbol))
