# Builds the IR of a checked program: expands `defer` and `for`, and adds the entry point.
import flow
import ir
import strings
import tree
import types

const HEADERS: str = "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h unistd.h"
const SECTIONS: str = "constants globals opaques structs enums functions"

var deferred: tree.Node
var deferred_outside_loop: int
var temporaries: int

public function lower(modules: tree.Node, symbols: tree.Node) -> tree.Node:
    let root = tree.item(modules, 0)
    let program = tree.bare("Program")
    tree.set(program, "module_name", tree.get(root, "name"))
    tree.copy(program, "path", root)
    tree.set(program, "includes", includes(modules))
    let sections = tree.split(SECTIONS, ' ')
    for index in 0..tree.count(sections):
        tree.set_list(program, tree.text_at(sections, index))
    deferred = tree.list()
    for index in 0..tree.count(symbols):
        declaration(program, tree.item(symbols, index))
    let entry = tree.get(tree.get(root, "symbols"), "main")
    if is_entry_point(entry):
        tree.push(tree.get(program, "functions"), entry_point(entry))
        tree.set_flag(program, "executable", true)
    return program

function add_include(found: tree.Node, header: str, template: str):
    if not tree.has(found, header):
        let node = tree.bare("Include")
        tree.set_text(node, "header", strings.fill(template, header))
        tree.set(found, header, node)

function includes(modules: tree.Node) -> tree.Node:
    let found = tree.bare("table")
    let standard = tree.split(HEADERS, ' ')
    for index in 0..tree.count(standard):
        add_include(found, tree.text_at(standard, index), "<{}>")
    for place in 0..tree.count(modules):
        let directives = tree.get(tree.get(tree.item(modules, place), "file"), "directives")
        for index in 0..tree.count(directives):
            add_include(found, tree.text(tree.item(directives, index), "value"), "\"{}\"")
    return tree.children(found)

function add(program: tree.Node, section: str, tag: str, symbol: tree.Node) -> tree.Node:
    let node = ir.declaration(tag, symbol, tree.get(symbol, "value"), tree.at(symbol))
    tree.push(tree.get(program, section), node)
    return node

function declaration(program: tree.Node, symbol: tree.Node):
    let tag = tree.tag(tree.get(symbol, "declaration"))
    let datatype = types.of(symbol)
    if tag == "ConstDecl":
        add(program, "constants", "Constant", symbol)
    else if tag == "VarDecl":
        add(program, "globals", "Global", symbol)
    else if tag == "OpaqueDecl":
        add(program, "opaques", tag, symbol)
    else if tag == "StructDecl":
        tree.copy(add(program, "structs", tag, symbol), "fields", datatype)
    else if tag == "EnumDecl":
        let node = add(program, "enums", tag, symbol)
        tree.set(node, "backing_type", types.backing(datatype))
        tree.copy(node, "members", datatype)
    else if tag == "FunctionDef":
        let node = add(program, "functions", "Function", symbol)
        tree.copy(node, "params", symbol)
        tree.set(node, "return_type", datatype)
        temporaries = 0
        tree.set(node, "body", block(tree.get(symbol, "body")))

function is_entry_point(entry: tree.Node) -> bool:
    if not tree.is_a(tree.get(entry, "declaration"), "FunctionDef"):
        return false
    let params = tree.get(entry, "params")
    let takes_arguments = tree.count(params) == 1 and types.label_of(tree.last(params)) == "span[str]"
    return strings.is_one_of(types.label_of(entry), "int void") and (tree.count(params) == 0 or takes_arguments)

## C's main. The emitter gives it the variable `mt_arguments`.
function entry_point(entry: tree.Node) -> tree.Node:
    let at = tree.at(entry)
    let node = tree.make("Function", at)
    tree.set_text(node, "name", "main")
    tree.set_text(node, "linkage_name", "main")
    tree.set_list(node, "params")
    tree.set(node, "return_type", types.primitive("int"))
    tree.set_flag(node, "entry_point", true)
    let arguments = tree.set_list(node, "arguments")
    let parameter = tree.last(tree.get(entry, "params"))
    if tree.exists(parameter):
        tree.push(arguments, types.typed_name("Name", "mt_arguments", types.of(parameter)))
    let body = tree.set_list(node, "body")
    var status = ir.call(tree.text(entry, "linkage_name"), arguments, types.of(entry), at)
    if types.form_of(entry) == "void":
        tree.push(body, ir.statement("ExpressionStmt", "expression", status, at))
        status = ir.scalar(0, types.primitive("int"), at)
    tree.push(body, ir.statement("ReturnStmt", "value", status, at))
    return node

function block(body: tree.Node) -> tree.Node:
    let outside = tree.count(deferred)
    let output = tree.list()
    for index in 0..tree.count(body):
        statement(tree.item(body, index), output)
    if tree.count(deferred) > outside and not flow.exits(body):
        run_deferred(outside, output)
    tree.truncate(deferred, outside)
    return output

function lower_block(node: tree.Node, key: str):
    tree.set(node, key, block(tree.get(node, key)))

function run_deferred(outside: int, output: tree.Node):
    for done in 0..tree.count(deferred) - outside:
        tree.push(output, tree.item(deferred, tree.count(deferred) - 1 - done))

function loop_body(node: tree.Node) -> tree.Node:
    let outer = deferred_outside_loop
    deferred_outside_loop = tree.count(deferred)
    let output = block(tree.get(node, "body"))
    deferred_outside_loop = outer
    return output

## Evaluates a value once, here, and gives its name.
function temporary(value: tree.Node, output: tree.Node) -> tree.Node:
    temporaries += 1
    let name = strings.concat("mt_", strings.decimal(temporaries))
    let symbol = types.typed_name("Symbol", name, types.of(value))
    tree.set_text(symbol, "linkage_name", name)
    tree.push(output, ir.declaration("LocalDecl", symbol, value, tree.at(value)))
    return ir.name(symbol, tree.at(value))

function statement(node: tree.Node, output: tree.Node):
    let tag = tree.tag(node)
    if tag == "Defer":
        tree.push(deferred, ir.statement("BlockStmt", "body", block(tree.get(node, "body")), tree.at(node)))
        return
    if tag == "ForRange":
        for_range(node, output)
        return
    if tag == "WhileStmt":
        tree.set(node, "body", loop_body(node))
    else if tag == "BlockStmt":
        lower_block(node, "body")
    else if tag == "IfStmt":
        lower_block(node, "then_body")
        lower_block(node, "else_body")
    else if tag == "SwitchStmt":
        tree.set(node, "expression", temporary(tree.get(node, "expression"), output))
        let cases = tree.get(node, "cases")
        for index in 0..tree.count(cases):
            lower_block(tree.item(cases, index), "body")
    else if tag == "BreakStmt" or tag == "ContinueStmt":
        run_deferred(deferred_outside_loop, output)
    else if tag == "ReturnStmt":
        before_return(node, output)
    tree.push(output, node)

function before_return(node: tree.Node, output: tree.Node):
    let value = tree.get(node, "value")
    if types.form_of(value) == "void":
        tree.push(output, ir.statement("ExpressionStmt", "expression", value, tree.at(node)))
        tree.set(node, "value", tree.nil())
    else if tree.exists(value) and tree.count(deferred) > 0:
        tree.set(node, "value", temporary(value, output))
    run_deferred(0, output)

function for_range(node: tree.Node, output: tree.Node):
    let at = tree.at(node)
    let counter = ir.name(tree.get(node, "counter"), at)
    tree.push(output, ir.declaration("LocalDecl", tree.get(node, "counter"), tree.get(node, "start"), at))
    let end = temporary(tree.get(node, "end"), output)
    let loop = ir.statement("ForStmt", "condition", ir.comparison("<", counter, end, at), at)
    tree.set(loop, "post", ir.assignment(counter, "+=", ir.scalar(1, types.of(counter), at), at))
    tree.set(loop, "body", loop_body(node))
    tree.push(output, loop)
