# The command line.
import source
import strings
import tree

const USAGE: str = "usage: mtc lex --sexpr FILE\n"
    "       mtc parse|lower --sexpr FILE [-I ROOT]...\n"
    "       mtc check|emit-c FILE [-I ROOT]...\n"
    "       mtc build FILE [-I ROOT]... [-o OUT] [--cc CC] [--keep-c PATH] [--profile debug|release] [-q]"
const WITH_VALUE: str = "-I -o --cc --keep-c --profile"

public var command: str
public var file: str
public var roots: tree.Node
var given: tree.Node

## The value of a flag, or `otherwise` if it was not given.
public function value(name: str, otherwise: str) -> str:
    return if has(name): tree.text(given, name) else: otherwise

public function has(name: str) -> bool:
    return tree.has(given, name)

function allowed_flags() -> str:
    if command == "lex": return "--sexpr"
    if command == "parse" or command == "lower": return "--sexpr -I"
    if command == "check" or command == "emit-c": return "-I"
    if command != "build":
        source.fail(USAGE)
    return "-I -o --cc --keep-c --profile -q --no-cache --no-debug-guards"

public function read_options(arguments: span[str]):
    command = if arguments.len > 1: arguments[1] else: ""
    roots = tree.list()
    given = tree.bare("table")
    let allowed = allowed_flags()
    var index: ptr_uint = 2
    while index < arguments.len:
        let argument = arguments[index]
        index += 1
        if not strings.starts_with(argument, "-"):
            if file != "":
                source.fail(USAGE)
            file = argument
            continue
        if not strings.is_one_of(argument, allowed):
            source.fail(strings.fill2("unknown {} option {}", command, argument))
        var setting = "yes"
        if strings.is_one_of(argument, WITH_VALUE):
            setting = if index < arguments.len: arguments[index] else: ""
            index += 1
        if setting == "":
            source.fail(strings.concat("missing value for ", argument))
        tree.set_text(given, argument, setting)
        if argument == "-I":
            tree.push(roots, tree.string(setting))
    if file == "" or (strings.is_one_of("--sexpr", allowed) and not has("--sexpr")):
        source.fail(USAGE)
    if not strings.is_one_of(value("--profile", "debug"), "debug release"):
        source.fail(strings.concat("unknown profile ", value("--profile", "")))
