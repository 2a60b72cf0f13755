# Positions in source files, and the errors that stop a compilation.
import libc
import strings
import tree

public const MAX_NESTING: int = 500

var summary: str = ""

## Sets what follows the text of an error.
public function set_summary(text: str):
    summary = text

public function print(descriptor: int, text: str):
    var rest = text
    while rest.len > 0:
        let written = libc.write(descriptor, rest.data, rest.len)
        if written <= 0:
            libc.exit(1)
        rest = strings.after(rest, int<-written)

## The first error ends the compilation: this and the functions below do not return.
public function fail(message: str):
    print(2, strings.fill2("{}{}\n", message, summary))
    libc.exit(1)

public function moved(at: tree.Position, line: int, column: int) -> tree.Position:
    return tree.Position(path = at.path, text = at.text, line = line, column = column)

public function error(code: str, message: str, at: tree.Position):
    let line = strings.decimal(at.line)
    let place = strings.fill3("{}:{}:{}", at.path, line, strings.decimal(at.column))
    let text = strings.replace_byte(tree.text_at(tree.split(at.text, '\n'), at.line - 1), '\t', ' ')
    let padding = strings.spaces(5 - strings.length(line))
    let excerpt = strings.fill4("   |\n{}{} | {}\n      | {}^", padding, line, text, strings.spaces(at.column - 1))
    fail(strings.fill4("error[{}]: {} -- {}\n{}", code, message, place, excerpt))

public function type_error(message: str, at: tree.Position):
    error("sema/error", message, at)

public function unsupported(construct: str, at: tree.Position):
    error("sema/unsupported", strings.concat("unsupported: ", construct), at)

public function check_nesting(phase: str, depth: int, at: tree.Position):
    if depth > MAX_NESTING:
        let message = strings.fill("nesting is deeper than {} levels", strings.decimal(MAX_NESTING))
        error(strings.concat(phase, "/error"), message, at)
