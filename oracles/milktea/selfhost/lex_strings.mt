# Strings, format strings and heredocs.
import lex_numbers
import scanner
import source
import strings
import tree

struct Format:
    parts: tree.Node
    end: int

function string_kind(prefix: str) -> str:
    return strings.concat(prefix, "string")

## Where the string that opens at `quote` closes, or -1.
function closing_quote(text: str, quote: int, limit: int) -> int:
    var offset = quote + 1
    while offset < limit and strings.byte_at(text, offset) != '"':
        offset += if strings.byte_at(text, offset) == '\\': 2 else: 1
    return if offset < limit: offset else: -1

function decode(value: ref[strings.Buffer], quote: int, close: int):
    var offset = quote + 1
    while offset < close:
        var code = scanner.byte_at(offset)
        if code == '\\':
            offset += 1
            code = lex_numbers.unescape(scanner.byte_at(offset))
        strings.add_byte(value, code)
        offset += 1

## A string goes on over deeper lines that hold nothing but another of its kind.
public function string(prefix: str):
    let start = scanner.offset
    let at = scanner.position(start)
    let width = strings.length(prefix)
    let first_indent = scanner.leading_spaces(scanner.between(scanner.line_start, start))
    var close = closing_quote(scanner.text, start + width, scanner.line_end)
    if close < 0:
        scanner.error("unterminated string literal", start)
    var value: strings.Buffer
    decode(value, start + width, close)
    while scanner.is_blank(scanner.between(close + 1, scanner.line_end)) and scanner.has_next_line():
        let line_end = scanner.end_of_line(scanner.line_end + 1)
        let indent = scanner.leading_spaces(scanner.between(scanner.line_end + 1, line_end))
        let opening = scanner.line_end + 1 + indent
        if indent <= first_indent or not strings.has_at(scanner.text, opening, strings.concat(prefix, "\"")):
            break
        let next_close = closing_quote(scanner.text, opening + width, line_end)
        if next_close >= 0 and not scanner.is_blank(scanner.between(next_close + 1, line_end)):
            break
        scanner.next_line()
        if next_close < 0:
            scanner.error("unterminated string literal", opening)
        close = next_close
        decode(value, opening + width, close)
    scanner.add(string_kind(prefix), at, start, close + 1, tree.string(strings.contents(value)))

public function format_string():
    let at = scanner.position(scanner.offset)
    let rest = scanner.between(scanner.offset, scanner.line_end)
    let format = format_parts(rest, true, at)
    if format.end >= strings.length(rest):
        source.error("lex/error", "unterminated format string literal", at)
    scanner.take("fstring", scanner.offset + format.end + 1, format.parts)

## The literal that mtc dumps, which shows only the spaces between the parts, and where the text ends.
function format_parts(text: str, quoted: bool, at: tree.Position) -> Format:
    var offset = if quoted: 2 else: 0
    var count = 0
    var in_text = false
    while offset < strings.length(text) and not (quoted and strings.byte_at(text, offset) == '"'):
        if strings.has_at(text, offset, "#{"):
            offset = interpolation_end(text, offset, quoted, at)
            count += 1
            in_text = false
        else:
            offset += if quoted and strings.byte_at(text, offset) == '\\': 2 else: 1
            count += if in_text: 0 else: 1
            in_text = true
    return Format(parts = tree.word(strings.fill("({})", strings.spaces(count - 1))), end = offset)

function format_error(message: str, offset: int, quoted: bool, at: tree.Position):
    source.error("lex/error", message, if quoted: source.moved(at, at.line, at.column + offset) else: at)

function interpolation_end(text: str, start: int, quoted: bool, at: tree.Position) -> int:
    var depth = 1
    var offset = start + 2
    while depth > 0:
        let code = strings.byte_at(text, offset)
        if code < 0:
            format_error("unterminated format interpolation", 0, quoted, at)
        else if code == '"':
            let close = closing_quote(text, offset, strings.length(text))
            if close < 0:
                format_error("unterminated string literal", offset + 1, quoted, at)
            offset = close
        else if code == '{':
            depth += 1
        else if code == '}':
            depth -= 1
        offset += 1
    if scanner.is_blank(strings.slice(text, start + 2, offset - 1)):
        format_error("empty format interpolation", start, quoted, at)
    return offset

public function at_heredoc(prefix: str) -> bool:
    let arrow = scanner.offset + strings.length(prefix)
    return strings.has_at(scanner.text, arrow, "<<-") and scanner.starts_name(scanner.byte_at(arrow + 3))

public function heredoc(prefix: str):
    let start = scanner.offset
    let at = scanner.position(start)
    let tag_start = start + strings.length(prefix) + 3
    let tag_end = scanner.end_of_word(tag_start)
    if not scanner.is_blank(scanner.between(tag_end, scanner.line_end)):
        scanner.error("unexpected characters after heredoc tag", tag_end)
    let value = dedent(heredoc_lines(scanner.between(tag_start, tag_end), at))
    let literal = if prefix == "f": format_parts(value, false, at).parts else: tree.string(value)
    scanner.add(string_kind(prefix), at, start, scanner.line_end, literal)

function heredoc_lines(tag: str, at: tree.Position) -> tree.Node:
    let lines = tree.list()
    while true:
        if not scanner.has_next_line():
            source.error("lex/error", "unterminated heredoc literal", at)
        scanner.next_line()
        let line = scanner.between(scanner.line_start, scanner.line_end)
        let content = strings.after(line, scanner.leading_spaces(line))
        let rest = strings.after(content, strings.length(tag))
        if strings.starts_with(content, tag) and scanner.leading_spaces(rest) == strings.length(rest):
            return lines
        tree.push(lines, tree.string(if scanner.is_blank(line): "" else: line))

function dedent(lines: tree.Node) -> str:
    var margin = strings.length(scanner.text)
    for index in 0..tree.count(lines):
        let line = tree.text_at(lines, index)
        if line != "" and scanner.leading_spaces(line) < margin:
            margin = scanner.leading_spaces(line)
    var value: strings.Buffer
    for index in 0..tree.count(lines):
        strings.add(value, strings.after(tree.text_at(lines, index), margin))
        strings.add(value, "\n")
    return strings.contents(value)
