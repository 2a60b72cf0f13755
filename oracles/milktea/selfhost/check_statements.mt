# Checks statements and gives them as IR, except that `for` and `defer` are left for lowering.
import check_expressions as expressions
import check_types
import constants
import flow
import integers
import ir
import literals
import operators
import places
import scope
import source
import strings
import tree
import types

public function block(body: tree.Node) -> tree.Node:
    let outer = scope.open_block()
    let output = tree.list()
    for index in 0..tree.count(body):
        let node = tree.item(body, index)
        if tree.is_a(node, "LocalDecl") and tree.has(node, "else_body"):
            guarded_local(node, output)
        else if not tree.is_a(node, "PassStmt"):
            tree.push(output, statement(node))
    scope.close_block(outer)
    return output

function statement(node: tree.Node) -> tree.Node:
    let tag = tree.tag(node)
    if tag == "LocalDecl": return local(node)
    if tag == "Assignment": return assignment(node)
    if tag == "ExpressionStmt":
        return ir.statement(tag, "expression", expressions.part(node, "expression"), tree.at(node))
    if tag == "IfStmt": return if_statement(node)
    if tag == "WhileStmt": return while_statement(node)
    if tag == "ForStmt": return for_statement(node)
    if tag == "MatchStmt": return match_statement(node)
    if tag == "UnsafeStmt": return unsafe_statement(node)
    if tag == "DeferStmt": return defer_statement(node)
    if tag == "ReturnStmt": return return_statement(node)
    return loop_exit(node)

## A new node that holds the checked body of another.
function with_body(tag: str, node: tree.Node) -> tree.Node:
    return ir.statement(tag, "body", block(tree.get(node, "body")), tree.at(node))

function declare(node: tree.Node, datatype: tree.Node) -> tree.Node:
    let symbol = scope.declare(tree.text(node, "name"), datatype, tree.at(node))
    tree.set_flag(symbol, "mutable", tree.text(node, "kind") == ":var")
    return symbol

function initial_value(node: tree.Node) -> tree.Node:
    if not tree.has(node, "value"):
        return ir.typed("ZeroInit", check_types.stored_type(types.of(node)), tree.at(node))
    if not tree.has(node, "type"):
        return expressions.part(node, "value")
    let what = strings.concat("local ", tree.text(node, "name"))
    return expressions.check_as(tree.get(node, "value"), check_types.value_type(types.of(node)), what)

function local(node: tree.Node) -> tree.Node:
    let value = initial_value(node)
    let symbol = declare(node, check_types.require_value(types.of(value), tree.at(node)))
    if not tree.flag(symbol, "mutable"):
        tree.set(symbol, "constant", constants.fold_scalar(value, false))
    return ir.declaration("LocalDecl", symbol, value, tree.at(node))

function guarded_local(node: tree.Node, output: tree.Node):
    let at = tree.at(node)
    let name = tree.text(node, "name")
    let value = expressions.part(node, "value")
    if types.form_of(value) != "nullable":
        let found = types.label_of(value)
        source.type_error(strings.fill2("let-else initializer for {} must be nullable, got {}", name, found), at)
    let datatype = tree.get(types.of(value), "base")
    if tree.has(node, "type") and not types.same(check_types.value_type(types.of(node)), datatype):
        source.type_error(strings.fill2("let-else type annotation for {} must be {}", name, types.label(datatype)), at)
    let otherwise = block(tree.get(node, "else_body"))
    if not flow.exits(otherwise):
        source.type_error(strings.fill("else block for {} must exit control flow", name), at)
    let symbol = declare(node, datatype)
    let missing = ir.comparison("==", ir.name(symbol, at), ir.typed("NullLiteral", types.of(value), at), at)
    let guard = ir.statement("IfStmt", "condition", missing, at)
    tree.set(guard, "then_body", otherwise)
    tree.set_list(guard, "else_body")
    tree.push(output, ir.declaration("LocalDecl", symbol, value, at))
    tree.push(output, guard)

function assignment(node: tree.Node) -> tree.Node:
    let operator = tree.text(node, "operator")
    let target = places.writable(expressions.part(node, "target"))
    let hint = if strings.is_one_of(operator, "<<= >>="): tree.nil() else: types.of(target)
    let value = expressions.check(tree.get(node, "value"), hint)
    let at = tree.at(node)
    return ir.assignment(target, operator, operators.assigned_value(operator, target, value, at), at)

function if_branch(branch: tree.Node) -> tree.Node:
    let condition = expressions.condition_of(branch)
    let result = ir.statement("IfStmt", "condition", condition, tree.at(branch))
    let outer = scope.open_block()
    scope.assume(condition, true)
    tree.set(result, "then_body", block(tree.get(branch, "body")))
    scope.close_block(outer)
    scope.assume(condition, false)
    return result

function if_statement(node: tree.Node) -> tree.Node:
    let branches = tree.get(node, "branches")
    let chain = tree.list()
    var all_exit = true
    let outer = scope.open_block()
    for index in 0..tree.count(branches):
        let branch = if_branch(tree.item(branches, index))
        all_exit = all_exit and flow.exits(tree.get(branch, "then_body"))
        if index > 0:
            tree.set(tree.last(chain), "else_body", tree.list_of(branch))
        tree.push(chain, branch)
    tree.set(tree.last(chain), "else_body", block(tree.get(node, "else_body")))
    scope.close_block(outer)
    if all_exit:
        for index in 0..tree.count(chain):
            scope.assume(tree.get(tree.item(chain, index), "condition"), false)
    return tree.item(chain, 0)

function while_statement(node: tree.Node) -> tree.Node:
    let condition = expressions.condition_of(node)
    let outer = scope.open_block()
    scope.assume(condition, true)
    scope.enter_loop()
    let result = with_body("WhileStmt", node)
    scope.close_block(outer)
    tree.set(result, "condition", condition)
    return result

function for_statement(node: tree.Node) -> tree.Node:
    if tree.count(tree.get(node, "bindings")) > 1 or tree.count(tree.get(node, "iterables")) > 1:
        source.unsupported("for over several sequences", tree.at(node))
    let bounds = tree.last(tree.get(node, "iterables"))
    if not tree.is_a(bounds, "RangeExpr"):
        source.unsupported("for over a sequence", tree.at(bounds))
    var start = expressions.part(bounds, "start_expr")
    let end = expressions.check(tree.get(bounds, "end_expr"), types.of(start))
    start = literals.adapt(tree.get(bounds, "start_expr"), start, types.of(end))
    if not types.is_integer(types.of(start)) or not types.same(types.of(start), types.of(end)):
        let found = strings.fill2("{} and {}", types.label_of(start), types.label_of(end))
        source.type_error(strings.concat("range bounds must use matching integer types, got ", found), tree.at(bounds))
    let outer = scope.open_block()
    scope.enter_loop()
    let counter = declare(tree.last(tree.get(node, "bindings")), types.of(start))
    let result = with_body("ForRange", node)
    scope.close_block(outer)
    tree.set(result, "counter", counter)
    tree.set(result, "start", start)
    tree.set(result, "end", end)
    return result

function match_statement(node: tree.Node) -> tree.Node:
    let at = tree.at(node)
    let subject = expressions.part(node, "expression")
    if types.form_of(subject) == "str":
        source.unsupported("match on str", at)
    if not types.has_form(types.of(subject), "enum integer"):
        let found = types.label_of(subject)
        source.type_error(strings.concat("match requires an enum or integer scrutinee, got ", found), at)
    let result = ir.statement("SwitchStmt", "expression", subject, at)
    let cases = tree.set_list(result, "cases")
    let covered = tree.bare("table")
    var wildcard = tree.nil()
    let arms = tree.get(node, "arms")
    for index in 0..tree.count(arms):
        let arm = tree.item(arms, index)
        let written = tree.get(arm, "pattern")
        if not tree.is_a(written, "Identifier") or tree.text(written, "name") != "_":
            tree.push(cases, match_case(arm, types.of(subject), covered))
        else if tree.exists(wildcard):
            source.type_error("duplicate wildcard arm in match", tree.at(arm))
        else:
            wildcard = with_body("SwitchDefaultCase", arm)
    if tree.exists(wildcard):
        tree.push(cases, wildcard)
    else:
        require_exhaustive(types.of(subject), covered, at)
    return result

function match_case(arm: tree.Node, datatype: tree.Node, covered: tree.Node) -> tree.Node:
    let value = pattern(tree.get(arm, "pattern"), datatype)
    let shown = integers.show(ir.value_of(value))
    if tree.has(covered, shown):
        source.type_error(strings.concat("duplicate match arm value ", shown), tree.at(arm))
    tree.set_flag(covered, shown, true)
    let result = with_body("SwitchCase", arm)
    tree.set(result, "value", value)
    return result

function pattern(node: tree.Node, datatype: tree.Node) -> tree.Node:
    let is_enum = types.form(datatype) == "enum"
    let allowed = strings.is_one_of(tree.tag(node), if is_enum: "MemberAccess" else: "IntegerLiteral CharLiteral")
    let value = if allowed: expressions.check_as(node, datatype, "match arm") else: tree.nil()
    if not allowed or (is_enum and not tree.is_a(value, "IntegerLiteral")):
        let message = strings.concat("match arm must be a literal or a member of ", types.label(datatype))
        source.type_error(message, tree.at(node))
    return constants.require(value)

function require_exhaustive(datatype: tree.Node, covered: tree.Node, at: tree.Position):
    if types.form(datatype) != "enum":
        source.type_error(strings.fill("match on {} requires a wildcard arm", types.label(datatype)), at)
    let members = tree.get(datatype, "members")
    var missing: strings.Buffer
    for index in 0..tree.count(members):
        let member = tree.item(members, index)
        if not tree.has(covered, integers.show(ir.value_of(tree.get(member, "value")))):
            strings.add_item(missing, ", ", tree.text(member, "name"))
    if missing.used > 0:
        let names = strings.contents(missing)
        source.type_error(strings.fill2("match on {} is missing cases: {}", types.label(datatype), names), at)

function unsafe_statement(node: tree.Node) -> tree.Node:
    let outer = scope.open_block()
    defer: scope.close_block(outer)
    scope.enter_unsafe()
    return with_body("BlockStmt", node)

function defer_statement(node: tree.Node) -> tree.Node:
    let outer = scope.open_block()
    defer: scope.close_block(outer)
    scope.enter_defer()
    return with_body("Defer", node)

function return_statement(node: tree.Node) -> tree.Node:
    let at = tree.at(node)
    if scope.in_defer:
        source.type_error("return is not allowed inside defer blocks", at)
    var value = tree.get(node, "value")
    if tree.exists(value):
        value = expressions.check_as(value, scope.return_type, "return")
    else if types.form(scope.return_type) != "void":
        source.type_error(strings.fill("return expects {}, got void", types.label(scope.return_type)), at)
    return ir.statement("ReturnStmt", "value", value, at)

function loop_exit(node: tree.Node) -> tree.Node:
    if not scope.in_loop:
        let keyword = if tree.is_a(node, "BreakStmt"): "break" else: "continue"
        source.type_error(strings.concat(keyword, " must be inside a loop"), tree.at(node))
    return tree.make(tree.tag(node), tree.at(node))
