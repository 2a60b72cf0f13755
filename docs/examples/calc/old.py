"""The reference for calc, a language of one integer expression to a line. It borrows Python's parser."""

import ast
import json
import operator
import re
import sys
from pathlib import Path

SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def parse(text, line):
    try:
        if not re.fullmatch(r"[\d\s()*+-]*", text):
            raise SyntaxError
        return convert(ast.parse(re.sub(r"\b0+\B", "", text.strip()), mode="eval").body, line)
    except (SyntaxError, AttributeError, KeyError):  # the last two: Python that is not calc, such as -1
        sys.exit(f"{file}:{line}: error: syntax error")


def convert(node, line):
    if isinstance(node, ast.Constant):
        return {"kind": "Number", "line": line, "value": node.value}
    operands = {"left": convert(node.left, line), "right": convert(node.right, line)}
    return {"kind": "Binary", "line": line, "operator": SYMBOLS[type(node.op)], **operands}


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
program = [parse(text, line) for line, text in enumerate(Path(file).read_text().splitlines(), 1)]
if command == "parse":
    print(f"({' '.join(map(sexpr, program))})")
elif command == "json":
    print(json.dumps(program, indent=2))
else:
    print(*map(evaluate, program), sep="\n")
