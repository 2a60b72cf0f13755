# Functions of every kind, their parameters and their type parameters.
import cursor
import known_names
import parse_expressions as expressions
import parse_statements
import parse_types
import strings
import tree

public function type_parameters() -> tree.Node:
    let items = tree.list()
    if cursor.accept("["):
        while cursor.in_list(items, "]"):
            tree.push(items, type_parameter())
        cursor.close("]", "type parameters")
    return items

public function type_parameter() -> tree.Node:
    let name = cursor.word("type parameter name")
    let node = cursor.named(if cursor.kind() == ":": "ValueTypeParam" else: "TypeParam", name)
    tree.set_int(node, "length", strings.length(cursor.lexeme(name)))
    if cursor.accept(":"):
        tree.set(node, "type", parse_types.type_reference())
    else if cursor.accept("implements"):
        let constraints = tree.set_list(node, "constraints")
        while tree.count(constraints) == 0 or cursor.accept("and"):
            tree.push(constraints, constraint())
    return node

function constraint() -> tree.Node:
    let name = parse_types.interface_name()
    return tree.holding("TypeParamConstraint", tree.at(name), "interface_ref", name)

public function parameters() -> tree.Node:
    cursor.expect("(", "expected '('")
    let items = tree.list()
    while cursor.in_list(items, ")"):
        let node = typed(cursor.named("Param", cursor.name("parameter name")))
        if cursor.accept("="):
            tree.set(node, "default_value", expressions.expression())
        tree.push(items, node)
    cursor.close(")", "parameters")
    return items

function typed(parameter: tree.Node) -> tree.Node:
    if not cursor.accept(":"):
        cursor.error_at("expected ':' and parameter type", parameter)
    tree.set(parameter, "type", parse_types.type_reference())
    return parameter

public function head(tag: str) -> tree.Node:
    let node = cursor.named(tag, cursor.name("function name"))
    tree.set(node, "type_params", type_parameters())
    return node

public function signature(node: tree.Node):
    tree.set(node, "params", parameters())
    if cursor.accept("->"):
        tree.set(node, "return_type", parse_types.type_reference())

public function definition(tag: str) -> tree.Node:
    let node = head(tag)
    let mark = known_names.add_parameters(tree.get(node, "type_params"))
    signature(node)
    tree.set(node, "body", parse_statements.block())
    known_names.forget_parameters(mark)
    return node

function expect_function_after(keyword: str):
    cursor.expect("function", strings.concat("expected function after ", keyword))

## A function after `async` or `const`.
public function marked_definition(keyword: str) -> tree.Node:
    expect_function_after(keyword)
    let node = definition("FunctionDef")
    tree.set_flag(node, keyword, true)
    return node

## A function after `external` or `foreign`. Only the second must say what it maps to.
public function boundary_function(tag: str, keyword: str) -> tree.Node:
    expect_function_after(keyword)
    let node = head(tag)
    tree.set(node, "column", tree.nil())
    let mark = known_names.add_parameters(tree.get(node, "type_params"))
    boundary_parameters(node)
    cursor.expect("->", strings.fill("expected '->' before {} function return type", keyword))
    tree.set(node, "return_type", parse_types.type_reference())
    if keyword == "foreign" or cursor.kind() == "=":
        cursor.expect("=", "expected '=' before foreign function mapping")
        tree.set(node, "mapping", expressions.expression())
    known_names.forget_parameters(mark)
    cursor.end_statement()
    return node

function boundary_parameters(owner: tree.Node):
    cursor.expect("(", "expected '('")
    let items = tree.set_list(owner, "params")
    while cursor.in_list(items, ")"):
        if cursor.accept("..."):
            tree.set_flag(owner, "variadic", true)
            break
        tree.push(items, boundary_parameter())
    cursor.close(")", "parameters")

function boundary_parameter() -> tree.Node:
    let has_mode = strings.is_one_of(cursor.kind(), "in out inout consuming") and cursor.next_kind() == "identifier"
    let mode = if has_mode: cursor.advance() else: tree.nil()
    let node = typed(cursor.named_only("ForeignParam", cursor.name("parameter name")))
    tree.copy_as(node, "mode", mode, "type")
    if cursor.accept("as"):
        tree.set(node, "boundary_type", parse_types.type_reference())
    return node
