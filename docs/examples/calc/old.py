"""The reference for calc, a language of one integer expression to a line. It borrows Python's parser."""

import ast
import json
import operator
import sys
from pathlib import Path

SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def convert(node):
    if isinstance(node, ast.Constant):
        return {"kind": "Number", "line": node.lineno, "value": node.value}
    operands = {"left": convert(node.left), "right": convert(node.right)}
    return {"kind": "Binary", "line": node.lineno, "operator": SYMBOLS[type(node.op)], **operands}


def sexpr(node):
    if not isinstance(node, dict):
        return json.dumps(node)
    fields = (f":{key} {sexpr(value)}" for key, value in node.items() if key != "kind")
    return f"({node['kind']} {' '.join(fields)})"


def evaluate(node):
    if node["kind"] == "Number":
        return node["value"]
    return OPERATIONS[node["operator"]](evaluate(node["left"]), evaluate(node["right"]))


command, file = sys.argv[1:]
try:
    program = [convert(statement.value) for statement in ast.parse(Path(file).read_text()).body]
except SyntaxError as error:
    sys.exit(f"{file}:{error.lineno}: error: syntax error")
if command == "parse":
    print(f"({' '.join(map(sexpr, program))})")
elif command == "json":
    print(json.dumps(program, indent=2))
else:
    print(*map(evaluate, program), sep="\n")
