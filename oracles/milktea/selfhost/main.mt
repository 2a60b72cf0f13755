# A compiler for core Milk Tea, written in core Milk Tea. It runs the phases, as far as the command asks.
# Most modules have a twin of the same name in stage0.
import checker
import dump
import emit_c
import files
import layouts
import lexer
import lower
import modules
import options
import source
import strings
import toolchain
import tree

function main(arguments: span[str]) -> int:
    options.read_options(arguments)
    source.print(1, run(options.command))
    return 0

function run(command: str) -> str:
    if command == "lex":
        return dump.dump(lexer.lex(files.read_source(options.file)), layouts.AST, "")
    let path = files.absolute(options.file)
    let roots = modules.search_roots(path, options.roots)
    let root = modules.read_root(path, roots)
    if command == "parse":
        return dump.dump(tree.get(root, "file"), layouts.AST, "AST::")
    if command == "check":
        source.set_summary("\n\n1 error found")
    let program_modules = modules.read_imports(root, roots)
    let symbols = checker.check_program(program_modules)
    if command == "check":
        return strings.fill2("checked {} as {}\n", options.file, tree.text(root, "name"))
    let program = lower.lower(program_modules, symbols)
    if command == "lower":
        return dump.dump(program, layouts.IR, "IR::")
    return if command == "emit-c": emit_c.emit_program(program) else: build(program, path)

function build(program: tree.Node, path: str) -> str:
    if not tree.flag(program, "executable"):
        source.fail("no executable entrypoint found; define `main` with one of the supported executable signatures")
    let output = files.absolute(options.value("-o", strings.without_suffix(path, ".mt")))
    if output == path:
        source.fail(strings.concat("the output would overwrite ", path))
    let text = emit_c.emit_program(program)
    if options.has("--keep-c"):
        files.write(files.absolute(options.value("--keep-c", "")), text)
    let configured = files.environment(c"CC")
    let compiler = options.value("--cc", if configured == "": "cc" else: configured)
    toolchain.compile_c(text, output, compiler, options.value("--profile", "") == "release")
    return if options.has("-q"): "" else: strings.fill2("built {} -> {}\n", options.file, output)
