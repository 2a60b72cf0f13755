"""Writes a program as C. A function's text depends on that function alone, so two builds can be mixed."""

from phasediff_oracles.milktea.stage0.c_expressions import expression, initializer
from phasediff_oracles.milktea.stage0.c_runtime import RUNTIME
from phasediff_oracles.milktea.stage0.c_types import CTypes
from phasediff_oracles.milktea.stage0.tree import Node


def emit(program: Node) -> str:
    c = CTypes()
    includes = [f"#include {include.header}\n" for include in program.includes]
    variables = [f"static {variable(c, node)};\n" for node in program.constants + program.globals]
    prototypes = [f"{signature(c, node)};\n" for node in program.functions if not node.entry_point]
    functions = [function(c, node) for node in program.functions]
    sections = [
        "".join(includes),
        RUNTIME,
        c.definitions(),
        "".join(variables),
        "".join(prototypes),
        *functions,
    ]
    return "\n".join(section for section in sections if section)


def variable(c: CTypes, node: Node) -> str:
    return f"{c.declare(node.type, node.linkage_name)} = {initializer(c, node.value)}"


def signature(c: CTypes, node: Node) -> str:
    if node.entry_point:
        return "int main(int argc, char **argv)"
    parameters = ", ".join([c.declare(parameter.type, parameter.linkage_name) for parameter in node.params])
    return f"static {c.declare(node.return_type, node.linkage_name)}({parameters or 'void'})"


def function(c: CTypes, node: Node) -> str:
    text = signature(c, node) + " {\n"
    for argument in node.arguments or []:
        text += f"    {c.declare(argument.type, argument.name)} = {{mt_strings(argc, argv), argc}};\n"
    return text + statements(c, node.body, "    ") + "}\n"


def statements(c: CTypes, body: list[Node], indent: str) -> str:
    return "".join([f"{indent}{statement(c, node, indent)}\n" for node in body])


def block(c: CTypes, body: list[Node], indent: str) -> str:
    return "{\n" + statements(c, body, indent + "    ") + indent + "}"


def assignment(c: CTypes, node: Node) -> str:
    return f"{expression(c, node.target)} {node.operator} {expression(c, node.value)}"


def condition(c: CTypes, node: Node) -> str:
    text = expression(c, node.condition)
    return text if node.condition.tag in ("Binary", "Unary") else f"({text})"


def statement(c: CTypes, node: Node, indent: str) -> str:
    match node.tag:
        case "LocalDecl":
            return variable(c, node) + ";"
        case "Assignment":
            return assignment(c, node) + ";"
        case "ExpressionStmt":
            return expression(c, node.expression) + ";"
        case "ReturnStmt":
            return f"return {expression(c, node.value)};" if node.value else "return;"
        case "BlockStmt":
            return block(c, node.body, indent)
        case "IfStmt":
            return if_statement(c, node, indent)
        case "WhileStmt":
            return f"while {condition(c, node)} {block(c, node.body, indent)}"
        case "ForStmt":
            return f"for (; {condition(c, node)}; {assignment(c, node.post)}) {block(c, node.body, indent)}"
        case "SwitchStmt":
            return switch(c, node, indent)
    return "break;" if node.tag == "BreakStmt" else "continue;"


def if_statement(c: CTypes, node: Node, indent: str) -> str:
    text = f"if {condition(c, node)} {block(c, node.then_body, indent)}"
    if len(node.else_body) == 1 and node.else_body[0].tag == "IfStmt":
        return f"{text} else {if_statement(c, node.else_body[0], indent)}"
    return f"{text} else {block(c, node.else_body, indent)}" if node.else_body else text


def switch(c: CTypes, node: Node, indent: str) -> str:
    """A chain of ifs, since inside a C switch `break` would not leave the loop."""
    arms = []
    for case in node.cases:
        test = f"if ({node.expression.name} == {expression(c, case.value)}) " if case.value else ""
        arms.append(test + block(c, case.body, indent))
    return " else ".join(arms)
