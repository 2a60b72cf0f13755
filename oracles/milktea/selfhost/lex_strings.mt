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

function decoded(text: str) -> str:
    var value: strings.Buffer
    var offset = 0
    while offset < strings.length(text):
        var code = strings.byte_at(text, offset)
        if code == '\\':
            offset += 1
            code = lex_numbers.unescape(strings.byte_at(text, offset))
        strings.add_byte(value, code)
        offset += 1
    return strings.contents(value)

## A string goes on over deeper lines that hold nothing but another of its kind.
public function string(prefix: str):
    let start = scanner.offset
    let at = scanner.position(start)
    let width = strings.length(prefix)
    let first_indent = scanner.leading_spaces(scanner.between(scanner.line_start, start))
    var close = scanner.closing_quote(scanner.text, start + width, scanner.line_end)
    if close < 0:
        scanner.error("unterminated string literal", start)
    var value: strings.Buffer
    strings.add(value, decoded(scanner.between(start + width + 1, close)))
    while scanner.is_blank(scanner.between(close + 1, scanner.line_end)) and scanner.has_next_line():
        let line_end = scanner.end_of_line(scanner.line_end + 1)
        let indent = scanner.leading_spaces(scanner.between(scanner.line_end + 1, line_end))
        let opening = scanner.line_end + 1 + indent
        if indent <= first_indent or not strings.has_at(scanner.text, opening, strings.concat(prefix, "\"")):
            break
        let next_close = scanner.closing_quote(scanner.text, opening + width, line_end)
        if next_close >= 0 and not scanner.is_blank(scanner.between(next_close + 1, line_end)):
            break
        scanner.next_line()
        if next_close < 0:
            scanner.error("unterminated string literal", opening)
        close = next_close
        strings.add(value, decoded(scanner.between(opening + width + 1, close)))
    scanner.add(string_kind(prefix), at, start, close + 1, tree.string(strings.contents(value)))

public function format_string():
    let at = scanner.position(scanner.offset)
    let rest = scanner.between(scanner.offset, scanner.line_end)
    let format = format_parts(rest, true, at)
    if format.end >= strings.length(rest):
        source.error("lex/error", "unterminated format string literal", at)
    add_format(format.parts, at, scanner.offset, scanner.offset + format.end + 1)

## mtc dumps only the spaces between the parts.
function add_format(parts: tree.Node, at: tree.Position, start: int, end: int):
    let literal = tree.word(strings.fill("({})", strings.spaces(tree.count(parts) - 1)))
    tree.set(scanner.add("fstring", at, start, end, literal), "parts", parts)

## Each line of the text starts in the column of `origin`.
function format_parts(text: str, quoted: bool, origin: tree.Position) -> Format:
    let parts = tree.list()
    var start = if quoted: 2 else: 0
    while true:
        let end = text_end(text, start, quoted)
        let plain = strings.slice(text, start, end)
        if plain != "":
            let value = tree.string(if quoted: decoded(plain) else: plain)
            tree.push(parts, tree.holding("FormatTextPart", origin, "value", value))
        if not strings.has_at(text, end, "#{"):
            return Format(parts = parts, end = end)
        start = interpolation_end(text, end, quoted, origin)
        let inside = tree.string(strings.slice(text, end + 2, start - 1))
        let at = position_after(text, end + 2, quoted, origin)
        tree.push(parts, tree.holding("Interpolation", at, "source", inside))

function text_end(text: str, start: int, quoted: bool) -> int:
    var offset = start
    while offset < strings.length(text) and not strings.has_at(text, offset, "#{"):
        if quoted and strings.byte_at(text, offset) == '"':
            break
        offset += if quoted and strings.byte_at(text, offset) == '\\': 2 else: 1
    return offset

function position_after(text: str, count: int, quoted: bool, origin: tree.Position) -> tree.Position:
    let lines = tree.split(strings.slice(text, 0, count), '\n')
    let column = origin.column + width(tree.text_of(tree.last(lines)), quoted)
    return source.moved(origin, origin.line + tree.count(lines) - 1, column)

## mtc counts bytes, but characters in a heredoc.
function width(text: str, quoted: bool) -> int:
    var count = 0
    for offset in 0..strings.length(text):
        if quoted or strings.byte_at(text, offset) / 64 != 2:
            count += 1
    return count

function interpolation_end(text: str, start: int, quoted: bool, origin: tree.Position) -> int:
    var depth = 1
    var offset = start + 2
    while depth > 0:
        let code = strings.byte_at(text, offset)
        if code < 0:
            let at = if quoted: origin else: position_after(text, start + 2, quoted, origin)
            source.error("lex/error", "unterminated format interpolation", at)
        else if code == '"':
            let end_column = (if quoted: origin.column else: 1) + width(text, quoted)
            offset = inner_string_end(text, offset, end_column, position_after(text, start, quoted, origin))
        else if code == '{':
            depth += 1
        else if code == '}':
            depth -= 1
        offset += 1
    if scanner.is_blank(strings.slice(text, start + 2, offset - 1)):
        source.error("lex/error", "empty format interpolation", position_after(text, start, quoted, origin))
    return offset

## mtc reports an open string where its search stopped, counting through all the lines of a heredoc.
function inner_string_end(text: str, quote: int, end_column: int, at: tree.Position) -> int:
    let size = strings.length(text)
    let close = scanner.closing_quote(strings.concat(text, "\""), quote, size + 1)
    if close < 0 or close == size:
        let column = if close < 0: end_column - 1 else: end_column
        source.error("lex/error", "unterminated string literal", source.moved(at, at.line, column))
    return close

public function at_heredoc(prefix: str) -> bool:
    let arrow = scanner.offset + strings.length(prefix)
    return strings.has_at(scanner.text, arrow, "<<-") and scanner.starts_name(scanner.byte_at(arrow + 3))

public function refuse_short_arrow(prefix: str):
    let tag_start = scanner.offset + 3
    let has_arrow = prefix != "" and strings.has_at(scanner.text, scanner.offset + 1, "<-")
    if has_arrow and scanner.starts_name(scanner.byte_at(tag_start)):
        let tag = scanner.between(tag_start, scanner.end_of_word(tag_start))
        let message = strings.fill2("expected '<<-' for heredoc string; did you mean '{}<<-{}'?", prefix, tag)
        scanner.error(message, scanner.offset)

public function heredoc(prefix: str):
    let start = scanner.offset
    let at = scanner.position(start)
    let tag_start = start + strings.length(prefix) + 3
    let tag_end = scanner.end_of_word(tag_start)
    if not scanner.is_blank(scanner.between(tag_end, scanner.line_end)):
        scanner.error("unexpected characters after heredoc tag", tag_end)
    let lines = heredoc_lines(scanner.between(tag_start, tag_end), at)
    let margin = common_margin(lines)
    let value = dedent(lines, margin)
    if prefix == "f":
        let origin = source.moved(at, at.line + 1, margin + 1)
        add_format(format_parts(value, false, origin).parts, at, start, scanner.line_end)
    else:
        scanner.add(string_kind(prefix), at, start, scanner.line_end, tree.string(value))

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

function common_margin(lines: tree.Node) -> int:
    var margin = strings.length(scanner.text)
    for index in 0..tree.count(lines):
        let line = tree.text_at(lines, index)
        if line != "" and scanner.leading_spaces(line) < margin:
            margin = scanner.leading_spaces(line)
    return margin

function dedent(lines: tree.Node, margin: int) -> str:
    var value: strings.Buffer
    for index in 0..tree.count(lines):
        strings.add(value, strings.after(tree.text_at(lines, index), margin))
        strings.add(value, "\n")
    return strings.contents(value)
