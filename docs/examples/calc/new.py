"""The candidate for calc: a parser of its own, and a compiler to C."""

import json
import re
import subprocess
import sys
from pathlib import Path

LEVELS = (("+", "-"), ("*",))


def expression(tokens, line, level=0):
    if level == len(LEVELS):
        return operand(tokens, line)
    left = expression(tokens, line, level + 1)
    while tokens[0] in LEVELS[level]:
        symbol = tokens.pop(0)
        right = expression(tokens, line, level + 1)
        left = {"kind": "Binary", "line": line, "operator": symbol, "left": left, "right": right}
    return left


def operand(tokens, line):
    if tokens[0].isdigit():
        return {"kind": "Number", "line": line, "value": int(tokens.pop(0))}
    expect("(", tokens, line)
    inner = expression(tokens, line)
    expect(")", tokens, line)
    return inner


def expect(token, tokens, line):
    if tokens.pop(0) != token:
        sys.exit(f"{file}:{line}: error: syntax error")


def sexpr(node):
    if node["kind"] == "Number":
        return f"(Number :line {node['line']} :value {node['value']})"
    operands = f":left {sexpr(node['left'])} :right {sexpr(node['right'])}"
    return f'(Binary :line {node["line"]} :operator "{node["operator"]}" {operands})'


def to_c(node):
    if node["kind"] == "Number":
        return f"{node['value']}LL"
    return f"({to_c(node['left'])} {node['operator']} {to_c(node['right'])})"


command, file, *output = sys.argv[1:]
program = []
for number, text in enumerate(Path(file).read_text().splitlines(), 1):
    words = [*re.findall(r"\d+|\S", text), "end"]
    program.append(expression(words, number))
    expect("end", words, number)
if command == "parse":
    print(f"({' '.join(map(sexpr, program))})")
elif command == "json":
    print(json.dumps(program, sort_keys=True))
else:
    body = "".join(f'printf("%lld\\n", {to_c(node)});' for node in program)
    code = f"#include <stdio.h>\nint main(void) {{ {body} }}\n"
    subprocess.run(["cc", "-x", "c", "-", "-o", *output], input=code, text=True, check=True)
