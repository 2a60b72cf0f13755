# Writes a program as C. A function's text depends on that function alone, so two builds can be mixed.
import c_expressions
import c_runtime
import c_types
import strings
import tree
import types

public function emit_program(program: tree.Node) -> str:
    c_types.begin()
    let functions = tree.get(program, "functions")
    let statics = static_variables(program)
    let declared = prototypes(functions)
    var bodies: strings.Buffer
    for index in 0..tree.count(functions):
        strings.add_item(bodies, "\n", definition(tree.item(functions, index)))
    var output: strings.Buffer
    add_section(output, includes(tree.get(program, "includes")))
    add_section(output, c_runtime.RUNTIME)
    add_section(output, c_types.definitions())
    add_section(output, statics)
    add_section(output, declared)
    add_section(output, strings.contents(bodies))
    return strings.contents(output)

function add_section(output: ref[strings.Buffer], section: str):
    if section != "":
        strings.add_item(output, "\n", section)

function includes(nodes: tree.Node) -> str:
    var output: strings.Buffer
    for index in 0..tree.count(nodes):
        strings.add(output, strings.fill("#include {}\n", tree.text(tree.item(nodes, index), "header")))
    return strings.contents(output)

function static_variables(program: tree.Node) -> str:
    let nodes = tree.children(tree.get(program, "constants"))
    tree.push_all(nodes, tree.get(program, "globals"))
    var output: strings.Buffer
    for index in 0..tree.count(nodes):
        strings.add(output, strings.fill("static {};\n", variable(tree.item(nodes, index))))
    return strings.contents(output)

function prototypes(functions: tree.Node) -> str:
    var output: strings.Buffer
    for index in 0..tree.count(functions):
        let node = tree.item(functions, index)
        if not tree.flag(node, "entry_point"):
            strings.add(output, strings.concat(signature(node), ";\n"))
    return strings.contents(output)

function declarator(node: tree.Node) -> str:
    return c_types.declare(types.of(node), tree.text(node, "linkage_name"))

function variable(node: tree.Node) -> str:
    let declared = declarator(node)
    return strings.fill2("{} = {}", declared, c_expressions.initializer(tree.get(node, "value")))

function signature(node: tree.Node) -> str:
    if tree.flag(node, "entry_point"):
        return "int main(int argc, char **argv)"
    let params = tree.get(node, "params")
    var texts: strings.Buffer
    for index in 0..tree.count(params):
        strings.add_item(texts, ", ", declarator(tree.item(params, index)))
    let head = c_types.declare(tree.get(node, "return_type"), tree.text(node, "linkage_name"))
    return strings.fill2("static {}({})", head, if texts.used == 0: "void" else: strings.contents(texts))

function definition(node: tree.Node) -> str:
    var output: strings.Buffer
    strings.add(output, strings.concat(signature(node), " {\n"))
    let argument = tree.last(tree.get(node, "arguments"))
    if tree.exists(argument):
        let declared = c_types.declare(types.of(argument), tree.text(argument, "name"))
        strings.add(output, strings.fill("    {} = {mt_strings(argc, argv), argc};\n", declared))
    strings.add(output, statements(tree.get(node, "body"), "    "))
    strings.add(output, "}\n")
    return strings.contents(output)

function statements(body: tree.Node, indent: str) -> str:
    var output: strings.Buffer
    for index in 0..tree.count(body):
        strings.add(output, strings.fill2("{}{}\n", indent, statement(tree.item(body, index), indent)))
    return strings.contents(output)

## The header, then a field of the node as a block.
function block(header: str, node: tree.Node, key: str, indent: str) -> str:
    return strings.fill3("{}{\n{}{}}", header, statements(tree.get(node, key), strings.concat(indent, "    ")), indent)

function assignment(node: tree.Node) -> str:
    let target = c_expressions.part(node, "target")
    return strings.fill3("{} {} {}", target, tree.text(node, "operator"), c_expressions.part(node, "value"))

function condition(node: tree.Node) -> str:
    let text = c_expressions.part(node, "condition")
    let has_parentheses = strings.is_one_of(tree.tag(tree.get(node, "condition")), "Binary Unary")
    return if has_parentheses: text else: strings.fill("({})", text)

function statement(node: tree.Node, indent: str) -> str:
    let tag = tree.tag(node)
    if tag == "LocalDecl": return strings.concat(variable(node), ";")
    if tag == "Assignment": return strings.concat(assignment(node), ";")
    if tag == "ExpressionStmt": return strings.concat(c_expressions.part(node, "expression"), ";")
    if tag == "ReturnStmt":
        return if tree.has(node, "value"): strings.fill("return {};", c_expressions.part(node, "value")) else: "return;"
    if tag == "BlockStmt": return block("", node, "body", indent)
    if tag == "IfStmt": return if_statement(node, indent)
    if tag == "WhileStmt": return block(strings.fill("while {} ", condition(node)), node, "body", indent)
    if tag == "ForStmt":
        let header = strings.fill2("for (; {}; {}) ", condition(node), assignment(tree.get(node, "post")))
        return block(header, node, "body", indent)
    if tag == "SwitchStmt": return switch_statement(node, indent)
    return if tag == "BreakStmt": "break;" else: "continue;"

function if_statement(node: tree.Node, indent: str) -> str:
    let text = block(strings.fill("if {} ", condition(node)), node, "then_body", indent)
    let otherwise = tree.get(node, "else_body")
    if tree.count(otherwise) == 1 and tree.is_a(tree.last(otherwise), "IfStmt"):
        return strings.fill2("{} else {}", text, if_statement(tree.last(otherwise), indent))
    return if tree.count(otherwise) > 0: block(strings.concat(text, " else "), node, "else_body", indent) else: text

## A chain of ifs, since inside a C switch `break` would not leave the loop.
function switch_statement(node: tree.Node, indent: str) -> str:
    let cases = tree.get(node, "cases")
    let subject = c_expressions.part(node, "expression")
    var arms: strings.Buffer
    for index in 0..tree.count(cases):
        let arm = tree.item(cases, index)
        var test = ""
        if tree.has(arm, "value"):
            test = strings.fill2("if ({} == {}) ", subject, c_expressions.part(arm, "value"))
        strings.add_item(arms, " else ", block(test, arm, "body", indent))
    return strings.contents(arms)
