"""Checks statements and gives them as IR, except that `for` and `defer` are left for lowering."""

from phasediff_oracles.milktea.stage0 import check_types, constants, flow, ir, operators, places, types
from phasediff_oracles.milktea.stage0.check_expressions import adapt_literal, check, check_as
from phasediff_oracles.milktea.stage0.scope import Scope
from phasediff_oracles.milktea.stage0.source import type_error, unsupported
from phasediff_oracles.milktea.stage0.tree import Node


def block(scope: Scope, body: list[Node]) -> list[Node]:
    output: list[Node] = []
    with scope.block():
        for node in body:
            if node.tag == "LocalDecl":
                output += guarded_local(scope, node) if node.else_body else [local(scope, node)]
            elif node.tag != "PassStmt":
                output.append(BY_TAG[node.tag](scope, node))
    return output


def local(scope: Scope, node: Node) -> Node:
    if node.value is None:
        value = Node("ZeroInit", node.at, type=check_types.stored_type(scope, node.type))
    elif node.type is not None:
        value = check_as(scope, node.value, check_types.value_type(scope, node.type), f"local {node.name}")
    else:
        value = check(scope, node.value)
    symbol = scope.declare(node.name, check_types.require_value(value.type, node.at), node.at)
    symbol.mutable = node.kind == ":var"
    if not symbol.mutable:
        symbol.constant = constants.fold_scalar(value, False)
    return ir.local_declaration(symbol, value, node.at)


def guarded_local(scope: Scope, node: Node) -> list[Node]:
    value = check(scope, node.value)
    if value.type.form != "nullable":
        raise type_error(
            f"let-else initializer for {node.name} must be nullable, got {value.type.label}", node.at
        )
    type = value.type.base
    if node.type is not None and not types.same(check_types.value_type(scope, node.type), type):
        raise type_error(f"let-else type annotation for {node.name} must be {type.label}", node.at)
    otherwise = block(scope, node.else_body)
    if not flow.exits(otherwise):
        raise type_error(f"else block for {node.name} must exit control flow", node.at)
    symbol = scope.declare(node.name, type, node.at)
    symbol.mutable = node.kind == ":var"
    null = Node("NullLiteral", node.at, type=value.type)
    missing = ir.binary("==", ir.name(symbol, node.at), null, types.BOOL, node.at)
    guard = Node("IfStmt", node.at, condition=missing, then_body=otherwise, else_body=[])
    return [ir.local_declaration(symbol, value, node.at), guard]


def assignment(scope: Scope, node: Node) -> Node:
    target = places.writable(check(scope, node.target))
    value = check(scope, node.value, None if node.operator in ("<<=", ">>=") else target.type)
    value = operators.assigned_value(node.operator, target, value, node.at)
    return ir.statement("Assignment", node.at, target=target, operator=node.operator, value=value)


def expression_statement(scope: Scope, node: Node) -> Node:
    return ir.statement("ExpressionStmt", node.at, expression=check(scope, node.expression))


def if_statement(scope: Scope, node: Node) -> Node:
    chain = []
    with scope.block():
        for branch in node.branches:
            condition = check_as(scope, branch.condition, types.BOOL, "condition")
            with scope.block():
                scope.assume(condition, True)
                chain.append(
                    Node("IfStmt", branch.at, condition=condition, then_body=block(scope, branch.body))
                )
            scope.assume(condition, False)
        rest = block(scope, node.else_body or [])
    if all(flow.exits(link.then_body) for link in chain):
        for link in chain:
            scope.assume(link.condition, False)
    for link in reversed(chain):
        link.else_body = rest
        rest = [link]
    return chain[0]


def while_statement(scope: Scope, node: Node) -> Node:
    condition = check_as(scope, node.condition, types.BOOL, "condition")
    with scope.block():
        scope.assume(condition, True)
        scope.in_loop = True
        return Node("WhileStmt", node.at, condition=condition, body=block(scope, node.body))


def for_statement(scope: Scope, node: Node) -> Node:
    if len(node.bindings) > 1 or len(node.iterables) > 1:
        raise unsupported("for over several sequences", node.at)
    bounds = node.iterables[0]
    if bounds.tag != "RangeExpr":
        raise unsupported("for over a sequence", bounds.at)
    start = check(scope, bounds.start_expr)
    end = check(scope, bounds.end_expr, start.type)
    start = adapt_literal(bounds.start_expr, start, end.type)
    if not types.is_integer(start.type) or not types.same(start.type, end.type):
        found = f"{start.type.label} and {end.type.label}"
        raise type_error(f"range bounds must use matching integer types, got {found}", bounds.at)
    with scope.block():
        scope.in_loop = True
        counter = scope.declare(node.bindings[0].name, start.type, node.at)
        return Node("ForRange", node.at, counter=counter, start=start, end=end, body=block(scope, node.body))


def match_statement(scope: Scope, node: Node) -> Node:
    subject = check(scope, node.expression)
    if subject.type.form == "str":
        raise unsupported("match on str", node.at)
    if subject.type.form not in ("enum", "integer"):
        raise type_error(f"match requires an enum or integer scrutinee, got {subject.type.label}", node.at)
    cases = []
    default = None
    covered: set[int] = set()
    for arm in node.arms:
        if arm.pattern.tag == "Identifier" and arm.pattern.name == "_":
            if default is not None:
                raise type_error("duplicate wildcard arm in match", arm.at)
            default = Node("SwitchDefaultCase", arm.at, body=block(scope, arm.body))
            continue
        value = pattern(scope, arm.pattern, subject.type)
        if value.value in covered:
            raise type_error(f"duplicate match arm value {value.value}", arm.at)
        covered.add(value.value)
        cases.append(Node("SwitchCase", arm.at, value=value, body=block(scope, arm.body)))
    if default is not None:
        cases.append(default)
    else:
        require_exhaustive(subject.type, covered, node)
    return Node("SwitchStmt", node.at, expression=subject, cases=cases)


def pattern(scope: Scope, node: Node, type: Node) -> Node:
    allowed = ("MemberAccess",) if type.form == "enum" else ("IntegerLiteral", "CharLiteral")
    value = check_as(scope, node, type, "match arm") if node.tag in allowed else None
    if value is None or (type.form == "enum" and value.tag != "IntegerLiteral"):
        raise type_error(f"match arm must be a literal or a member of {type.label}", node.at)
    return constants.require(value)


def require_exhaustive(type: Node, covered: set[int], node: Node) -> None:
    if type.form != "enum":
        raise type_error(f"match on {type.label} requires a wildcard arm", node.at)
    missing = [member.name for member in type.members if member.value.value not in covered]
    if missing:
        raise type_error(f"match on {type.label} is missing cases: {', '.join(missing)}", node.at)


def unsafe_statement(scope: Scope, node: Node) -> Node:
    with scope.block():
        scope.unsafe = True
        return Node("BlockStmt", node.at, body=block(scope, node.body))


def defer_statement(scope: Scope, node: Node) -> Node:
    with scope.block():
        scope.in_loop, scope.in_defer = False, True
        return Node("Defer", node.at, body=block(scope, node.body))


def return_statement(scope: Scope, node: Node) -> Node:
    assert scope.function is not None
    type = scope.function.type
    if scope.in_defer:
        raise type_error("return is not allowed inside defer blocks", node.at)
    if node.value is None and type.form != "void":
        raise type_error(f"return expects {type.label}, got void", node.at)
    value = node.value and check_as(scope, node.value, type, "return")
    return ir.statement("ReturnStmt", node.at, value=value)


def loop_exit(scope: Scope, node: Node) -> Node:
    if not scope.in_loop:
        raise type_error(
            f"{'break' if node.tag == 'BreakStmt' else 'continue'} must be inside a loop", node.at
        )
    return Node(node.tag, node.at)


BY_TAG = {
    "Assignment": assignment,
    "ExpressionStmt": expression_statement,
    "IfStmt": if_statement,
    "WhileStmt": while_statement,
    "ForStmt": for_statement,
    "MatchStmt": match_statement,
    "UnsafeStmt": unsafe_statement,
    "DeferStmt": defer_statement,
    "ReturnStmt": return_statement,
    "BreakStmt": loop_exit,
    "ContinueStmt": loop_exit,
}
