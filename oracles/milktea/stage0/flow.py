"""Where control can go in checked statements."""

from phasediff_oracles.milktea.stage0.tree import Node


def branches(node: Node) -> list[list[Node]]:
    """The blocks of which exactly one runs. A loop has none."""
    if node.tag == "IfStmt":
        return [node.then_body, node.else_body]
    if node.tag == "SwitchStmt":
        return [case.body for case in node.cases]
    return [node.body] if node.tag == "BlockStmt" else []


def exits(body: list[Node]) -> bool:
    """Whether control never reaches the end of the block."""
    return any(statement_exits(node) for node in body)


def statement_exits(node: Node) -> bool:
    if node.tag in ("ReturnStmt", "BreakStmt", "ContinueStmt"):
        return True
    if node.tag == "ExpressionStmt":
        return node.expression.callee in ("mt_fatal_str", "mt_fatal_cstr")
    if node.tag == "WhileStmt":
        return node.condition.tag == "BooleanLiteral" and node.condition.value and not breaks(node.body)
    blocks = branches(node)
    return bool(blocks) and all(exits(block) for block in blocks)


def breaks(body: list[Node]) -> bool:
    return any(node.tag == "BreakStmt" or any(breaks(block) for block in branches(node)) for node in body)
