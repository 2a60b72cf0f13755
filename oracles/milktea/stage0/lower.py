"""Builds the IR of a checked program: expands `defer` and `for`, and adds the entry point."""

from phasediff_oracles.milktea.stage0 import flow, ir, types
from phasediff_oracles.milktea.stage0.tree import Node

HEADERS = ("stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "unistd.h")


def lower(modules: list[Node], symbols: list[Node]) -> Node:
    root = modules[0]
    program = Node("Program", module_name=root.name, path=root.path)
    written = [directive.value for module in modules for directive in module.file.directives]
    program.includes = [Node("Include", header=f"<{header}>") for header in HEADERS]
    program.includes += [
        Node("Include", header=f'"{name}"') for name in dict.fromkeys(written) if name not in HEADERS
    ]
    for section in ("constants", "globals", "opaques", "structs", "enums", "functions"):
        setattr(program, section, [])
    for symbol in symbols:
        declaration(program, symbol)
    main = root.symbols.get("main")
    if main is not None and is_entry_point(main):
        program.functions.append(entry_point(main))
        program.executable = True
    return program


def declaration(program: Node, symbol: Node) -> None:
    def add(section: list[Node], tag: str, **fields: object) -> None:
        section.append(
            ir.statement(tag, symbol.at, name=symbol.name, linkage_name=symbol.linkage_name, **fields)
        )

    type = symbol.type
    match symbol.declaration.tag:
        case "ConstDecl":
            add(program.constants, "Constant", type=type, value=symbol.value)
        case "VarDecl":
            add(program.globals, "Global", type=type, value=symbol.value)
        case "OpaqueDecl":
            add(program.opaques, "OpaqueDecl")
        case "StructDecl":
            add(program.structs, "StructDecl", fields=type.fields)
        case "EnumDecl":
            add(program.enums, "EnumDecl", backing_type=type.backing, members=type.members)
        case "FunctionDef":
            body = FunctionLowering().block(symbol.body)
            add(program.functions, "Function", params=symbol.params, return_type=type, body=body)


def is_entry_point(main: Node) -> bool:
    if main.declaration.tag != "FunctionDef" or main.type.label not in ("int", "void"):
        return False
    return [parameter.type.label for parameter in main.params] in ([], ["span[str]"])


def entry_point(main: Node) -> Node:
    """C's main. The emitter gives it the variable `mt_arguments`."""
    at = main.at
    arguments = [Node("Name", at, name="mt_arguments", type=parameter.type) for parameter in main.params]
    call = Node("Call", at, callee=main.linkage_name, arguments=arguments, type=main.type)
    body = [ir.statement("ReturnStmt", at, value=call)]
    if main.type.form == "void":
        success = ir.statement("ReturnStmt", at, value=ir.scalar(0, types.INT, at))
        body = [ir.statement("ExpressionStmt", at, expression=call), success]
    function = Node("Function", at, name="main", linkage_name="main", params=[], return_type=types.INT)
    function.body, function.entry_point, function.arguments = body, True, arguments
    return function


class FunctionLowering:
    def __init__(self) -> None:
        self.deferred: list[Node] = []
        self.deferred_outside_loop = 0
        self.temporaries = 0

    def block(self, body: list[Node]) -> list[Node]:
        outside = len(self.deferred)
        output: list[Node] = []
        for node in body:
            self.statement(node, output)
        if len(self.deferred) > outside and not flow.exits(body):
            self.run_deferred(outside, output)
        del self.deferred[outside:]
        return output

    def run_deferred(self, outside: int, output: list[Node]) -> None:
        output += reversed(self.deferred[outside:])

    def loop_body(self, body: list[Node]) -> list[Node]:
        outer, self.deferred_outside_loop = self.deferred_outside_loop, len(self.deferred)
        output = self.block(body)
        self.deferred_outside_loop = outer
        return output

    def temporary(self, value: Node, output: list[Node]) -> Node:
        """Evaluates a value once, here, and gives its name."""
        self.temporaries += 1
        name = f"mt_{self.temporaries}"
        symbol = Node("Symbol", name=name, linkage_name=name, type=value.type)
        output.append(ir.local_declaration(symbol, value, value.at))
        return ir.name(symbol, value.at)

    def statement(self, node: Node, output: list[Node]) -> None:
        match node.tag:
            case "Defer":
                self.deferred.append(Node("BlockStmt", node.at, body=self.block(node.body)))
                return
            case "ForRange":
                node = self.for_range(node, output)
            case "WhileStmt":
                node.body = self.loop_body(node.body)
            case "BlockStmt":
                node.body = self.block(node.body)
            case "IfStmt":
                node.then_body = self.block(node.then_body)
                node.else_body = self.block(node.else_body)
            case "SwitchStmt":
                node.expression = self.temporary(node.expression, output)
                for case in node.cases:
                    case.body = self.block(case.body)
            case "BreakStmt" | "ContinueStmt":
                self.run_deferred(self.deferred_outside_loop, output)
            case "ReturnStmt":
                self.before_return(node, output)
        output.append(node)

    def before_return(self, node: Node, output: list[Node]) -> None:
        if node.value is not None and node.value.type.form == "void":
            output.append(ir.statement("ExpressionStmt", node.at, expression=node.value))
            node.value = None
        if node.value is not None and self.deferred:
            node.value = self.temporary(node.value, output)
        self.run_deferred(0, output)

    def for_range(self, node: Node, output: list[Node]) -> Node:
        counter = ir.name(node.counter, node.at)
        output.append(ir.local_declaration(node.counter, node.start, node.at))
        condition = ir.binary("<", counter, self.temporary(node.end, output), types.BOOL, node.at)
        one = ir.scalar(1, counter.type, node.at)
        post = ir.statement("Assignment", node.at, target=counter, operator="+=", value=one)
        return Node("ForStmt", node.at, condition=condition, post=post, body=self.loop_body(node.body))
