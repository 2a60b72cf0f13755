# What names mean at the place being checked.
#
# A symbol is a node with a `role` (type, value or function), a `name`, a `linkage_name` and a `type`.
import c_names
import source
import strings
import tree
import types
import vocabulary

## What a block restores at its end.
public struct Outer:
    block_start: int
    not_null_count: int
    is_unsafe: bool
    in_loop: bool
    in_defer: bool

var current_module: tree.Node
public var return_type: tree.Node
public var global_names: tree.Node
public var not_null: tree.Node
var is_unsafe: bool
public var in_loop: bool
public var in_defer: bool
var local_names: tree.Node
var locals: tree.Node
var block_start: int

public function begin():
    global_names = tree.bare("table")

public function enter(owner: tree.Node):
    current_module = owner
    local_names = tree.bare("table")
    locals = tree.list()
    not_null = tree.list()

public function enter_function(symbol: tree.Node):
    enter(tree.get(symbol, "module"))
    return_type = types.of(symbol)

public function enter_unsafe():
    is_unsafe = true

public function enter_loop():
    in_loop = true

public function enter_defer():
    in_loop = false
    in_defer = true

public function open_block() -> Outer:
    let outer = Outer(
        block_start = block_start,
        not_null_count = tree.count(not_null),
        is_unsafe = is_unsafe,
        in_loop = in_loop,
        in_defer = in_defer
    )
    block_start = tree.count(locals)
    return outer

## Forgets whatever was declared, learned or allowed inside the block.
public function close_block(outer: Outer):
    tree.truncate(locals, block_start)
    tree.truncate(not_null, outer.not_null_count)
    block_start = outer.block_start
    is_unsafe = outer.is_unsafe
    in_loop = outer.in_loop
    in_defer = outer.in_defer

public function role(symbol: tree.Node) -> str:
    return tree.text(symbol, "role")

public function declare(name: str, datatype: tree.Node, at: tree.Position) -> tree.Node:
    if strings.is_one_of(name, vocabulary.CORE_TYPES):
        source.type_error(strings.fill2("local {} uses reserved built-in type name {}", name, name), at)
    if tree.exists(find_local(name, block_start)):
        source.type_error(strings.concat("duplicate local ", name), at)
    let symbol = types.typed_name("Symbol", name, datatype)
    tree.set_text(symbol, "role", "value")
    tree.set_text(symbol, "linkage_name", c_names.claim(name, local_names, global_names))
    if name != "_":
        tree.push(locals, symbol)
    return symbol

function find_local(name: str, outermost: int) -> tree.Node:
    var index = tree.count(locals) - 1
    while index >= outermost:
        if tree.text(tree.item(locals, index), "name") == name:
            return tree.item(locals, index)
        index -= 1
    return tree.nil()

public function module_symbol(name: str) -> tree.Node:
    return tree.get(tree.get(current_module, "symbols"), name)

public function lookup(name: str) -> tree.Node:
    let local = find_local(name, 0)
    return if tree.exists(local): local else: module_symbol(name)

public function imported(alias: str) -> tree.Node:
    return tree.get(tree.get(current_module, "imports"), alias)

public function exported(alias: str, name: str, at: tree.Position) -> tree.Node:
    let owner = imported(alias)
    let symbol = tree.get(tree.get(owner, "symbols"), name)
    if tree.is_nil(symbol):
        source.type_error(strings.fill2("unknown member {}.{}", alias, name), at)
    if tree.text(tree.get(symbol, "declaration"), "visibility") == ":private":
        source.type_error(strings.fill3("{}.{} is private to module {}", alias, name, tree.text(owner, "name")), at)
    return symbol

## What `name` or `module.name` refers to; nil for any other expression.
public function symbol_of(node: tree.Node) -> tree.Node:
    if tree.is_a(node, "Identifier"):
        return lookup(tree.text(node, "name"))
    let receiver = tree.get(node, "receiver")
    if tree.is_a(node, "MemberAccess") and tree.is_a(receiver, "Identifier"):
        let alias = tree.text(receiver, "name")
        let shadow = lookup(alias)
        if tree.exists(imported(alias)) and (tree.is_nil(shadow) or role(shadow) == "function"):
            return exported(alias, tree.text(node, "member"), tree.at(node))
    return tree.nil()

public function require_unsafe(action: str, at: tree.Position):
    if not is_unsafe:
        source.type_error(strings.concat(action, " requires unsafe"), at)

## Notes the variables that cannot be null once a checked condition has this outcome.
public function assume(condition: tree.Node, holds: bool):
    let operator = tree.text(condition, "operator")
    let left = tree.get(condition, "left")
    let right = tree.get(condition, "right")
    if operator == "not":
        assume(tree.get(condition, "operand"), not holds)
    else if operator == (if holds: "and" else: "or"):
        assume(left, holds)
        assume(right, holds)
    else if operator == (if holds: "!=" else: "=="):
        if tree.is_a(left, "Name") and tree.is_a(right, "NullLiteral"):
            tree.push(not_null, tree.get(left, "symbol"))
        if tree.is_a(right, "Name") and tree.is_a(left, "NullLiteral"):
            tree.push(not_null, tree.get(right, "symbol"))

## Declarations are checked after those that they mention, so only a cycle leaves a type unknown.
public function type_of(symbol: tree.Node, at: tree.Position) -> tree.Node:
    if not tree.has(symbol, "type"):
        source.type_error(strings.concat("cyclic dependency involving ", tree.text(symbol, "name")), at)
    return types.of(symbol)
