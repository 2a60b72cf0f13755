"""Runs the phases, as far as the command asks."""

import sys

from phasediff_oracles.milktea.stage0 import files, layouts, modules
from phasediff_oracles.milktea.stage0.checker import check_program
from phasediff_oracles.milktea.stage0.dump import dump
from phasediff_oracles.milktea.stage0.emit_c import emit
from phasediff_oracles.milktea.stage0.lexer import lex
from phasediff_oracles.milktea.stage0.lower import lower
from phasediff_oracles.milktea.stage0.options import Options, read_options
from phasediff_oracles.milktea.stage0.source import MAX_NESTING, CompileError
from phasediff_oracles.milktea.stage0.toolchain import compile_c
from phasediff_oracles.milktea.stage0.tree import Node


def main(arguments: list[str]) -> int:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 100 * MAX_NESTING))
    try:
        output = run(read_options([files.from_native(argument) for argument in arguments]))
    except CompileError as error:
        sys.stderr.buffer.write(f"{error}\n".encode("latin-1"))
        return 1
    sys.stdout.buffer.write(output.encode("latin-1"))
    return 0


def run(options: Options) -> str:
    if options.command == "lex":
        return dump(lex(files.read_source(options.file)), layouts.AST, "")
    path = files.absolute(options.file)
    roots = modules.search_roots(path, options.roots)
    root = modules.read_root(path, roots)
    if options.command == "parse":
        return dump(root.file, layouts.AST, "AST::")
    try:
        program_modules = modules.read_imports(root, roots)
        symbols = check_program(program_modules)
    except CompileError as error:
        if options.command == "check":
            raise CompileError(f"{error}\n\n1 error found") from None
        raise
    if options.command == "check":
        return f"checked {options.file} as {root.name}\n"
    program = lower(program_modules, symbols)
    if options.command == "lower":
        return dump(program, layouts.IR, "IR::")
    return emit(program) if options.command == "emit-c" else build(program, path, options)


def build(program: Node, path: str, options: Options) -> str:
    if not program.executable:
        raise CompileError(
            "no executable entrypoint found; define `main` with one of the supported executable signatures"
        )
    output = files.absolute(options.flags.get("-o", path.removesuffix(".mt")))
    if output == path:
        raise CompileError(f"the output would overwrite {path}")
    text = emit(program)
    if "--keep-c" in options.flags:
        files.write(files.absolute(options.flags["--keep-c"]), text)
    compiler = options.flags.get("--cc") or files.environment("CC") or "cc"
    compile_c(text, output, compiler, options.flags.get("--profile") == "release")
    return "" if "-q" in options.flags else f"built {options.file} -> {output}\n"
