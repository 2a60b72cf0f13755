# The lexer's place in the source, and the tokens it has made so far.
import source
import strings
import tree

var file: tree.Position
public var text: str
public var tokens: tree.Node
public var offset: int
public var line: int
public var line_start: int
public var line_end: int

public function begin(start: tree.Position):
    file = start
    text = start.text
    tokens = tree.list()
    offset = 0
    line = 1
    line_start = 0
    line_end = end_of_line(0)

public function byte_at(index: int) -> int:
    return strings.byte_at(text, index)

public function between(start: int, end: int) -> str:
    return strings.slice(text, start, end)

public function end_of_line(start: int) -> int:
    return strings.find(text, '\n', start)

public function has_next_line() -> bool:
    return line_end + 1 < strings.length(text)

public function next_line():
    line += 1
    line_start = line_end + 1
    offset = line_start
    line_end = end_of_line(line_start)

public function skip_to(index: int):
    offset = index

public function position(index: int) -> tree.Position:
    return source.moved(file, line, index - line_start + 1)

public function error(message: str, index: int):
    source.error("lex/error", message, position(index))

## The parser looks at `kind`, which for a keyword or an operator is its text.
public function add(kind: str, at: tree.Position, start: int, end: int, literal: tree.Node) -> tree.Node:
    let token = tree.placed("token", at)
    tree.set_text(token, "kind", kind)
    tree.set_text(token, "lexeme", between(start, end))
    set_type(token, kind)
    tree.set(token, "literal", literal)
    tree.set_int(token, "start_offset", start)
    tree.set_int(token, "end_offset", end)
    tree.push(tokens, token)
    offset = end
    return token

public function set_type(token: tree.Node, name: str):
    tree.set(token, "type", tree.word(strings.concat(":", name)))

public function take(kind: str, end: int, literal: tree.Node) -> tree.Node:
    return add(kind, position(offset), offset, end, literal)

public function starts_name(code: int) -> bool:
    return strings.is_letter(code) or code == '_'

public function end_of_word(start: int) -> int:
    var end = start
    while starts_name(byte_at(end)) or strings.is_digit(byte_at(end)):
        end += 1
    return end

public function leading_spaces(part: str) -> int:
    var count = 0
    while strings.byte_at(part, count) == ' ':
        count += 1
    return count

function is_blank_byte(code: int) -> bool:
    return code == ' ' or code == '\t' or code == '\n' or code == '\x0b' or code == '\x0c' or code == 0

public function leading_blanks(part: str) -> int:
    var count = 0
    while is_blank_byte(strings.byte_at(part, count)):
        count += 1
    return count

public function is_blank(part: str) -> bool:
    return leading_blanks(part) == strings.length(part)

public function trimmed(part: str) -> str:
    var end = strings.length(part)
    while is_blank_byte(strings.byte_at(part, end - 1)):
        end -= 1
    return strings.slice(part, leading_blanks(part), end)

## Where the string that opens at `quote` closes, or -1.
public function closing_quote(part: str, quote: int, limit: int) -> int:
    var offset = quote + 1
    while offset < limit and strings.byte_at(part, offset) != '"':
        offset += if strings.byte_at(part, offset) == '\\': 2 else: 1
    return if offset < limit: offset else: -1
