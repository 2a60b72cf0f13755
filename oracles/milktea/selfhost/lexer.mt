# Turns a source file into tokens, a line at a time. It covers the whole language.
import lex_numbers
import lex_strings
import scanner
import source
import strings
import tree
import vocabulary

var level: int
var open_groups: int
var continued: bool

public function lex(file: tree.Position) -> tree.Node:
    scanner.begin(file)
    level = 0
    open_groups = 0
    continued = false
    one_line()
    while scanner.has_next_line():
        scanner.next_line()
        one_line()
    if open_groups > 0:
        scanner.error("unclosed grouping delimiter", scanner.line_start)
    let end = strings.length(file.text)
    while level > 0:
        scanner.add("dedent", source.moved(file, scanner.line, 1), end, end, tree.nil())
        level -= 1
    scanner.add("eof", source.moved(file, scanner.line + 1, 1), end, end, tree.nil())
    return scanner.tokens

function one_line():
    let line = scanner.between(scanner.line_start, scanner.line_end)
    let tab = strings.find(line, '\t', 0)
    if tab < strings.length(line):
        scanner.error("tabs are not allowed; use 4 spaces for indentation", scanner.line_start + tab)
    if scanner.is_blank(strings.slice(line, 0, strings.find(line, '#', 0))):
        return
    if open_groups == 0 and not continued:
        indentation(scanner.leading_spaces(line))
    let first_line = scanner.line
    while scanner.offset < scanner.line_end and scanner.byte_at(scanner.offset) != '#':
        if scanner.byte_at(scanner.offset) == ' ':
            scanner.skip_to(scanner.offset + 1)
        else:
            token()
    let kind = tree.text(tree.last(scanner.tokens), "kind")
    let lost_lines = scanner.line != first_line and kind == "<<"
    continued = strings.is_one_of(kind, vocabulary.CONTINUING) and not lost_lines
    if open_groups == 0 and not continued and not lost_lines:
        scanner.skip_to(scanner.line_end)
        let width = if scanner.line_end < strings.length(scanner.text): 1 else: 0
        tree.set_text(scanner.take("newline", scanner.line_end + width, tree.nil()), "lexeme", "\n")

function indentation(spaces: int):
    if spaces % 4 != 0:
        scanner.error("indentation must use multiples of 4 spaces", scanner.line_start + spaces)
    let wanted = spaces / 4
    if wanted > level + 1:
        scanner.error("indentation may only increase by 4 spaces at a time", scanner.line_start)
    if wanted > level:
        scanner.take("indent", scanner.offset, tree.nil())
    while level > wanted:
        scanner.take("dedent", scanner.offset, tree.nil())
        level -= 1
    level = wanted

function token():
    let first = scanner.byte_at(scanner.offset)
    let prefix = if first == 'c' or first == 'f': scanner.between(scanner.offset, scanner.offset + 1) else: ""
    lex_strings.refuse_short_arrow(prefix)
    if lex_strings.at_heredoc(prefix):
        if allows_heredoc():
            lex_strings.heredoc(prefix)
        else:
            shift_before_name()
    else if scanner.byte_at(scanner.offset + strings.length(prefix)) == '"':
        if prefix == "f":
            lex_strings.format_string()
        else:
            lex_strings.string(prefix)
    else if first == '\'':
        lex_numbers.character()
    else if strings.is_digit(first):
        lex_numbers.number()
    else if scanner.starts_name(first):
        word()
    else:
        operator()

function allows_heredoc() -> bool:
    let kind = tree.text(tree.last(scanner.tokens), "kind")
    let is_assignment = strings.is_one_of(kind, vocabulary.ASSIGNING)
    return kind == "" or is_assignment or strings.is_one_of(kind, vocabulary.BEFORE_HEREDOC)

## After the `<<` of `a<<-b`, mtc loses as many lines as it has read bytes of this one.
function shift_before_name():
    operator()
    var remaining = scanner.offset - scanner.line_start - 1
    while remaining > 0 and scanner.has_next_line():
        scanner.next_line()
        remaining -= 1
    scanner.skip_to(scanner.line_end)

function word():
    let end = scanner.end_of_word(scanner.offset)
    let name = scanner.between(scanner.offset, end)
    if strings.is_one_of(name, vocabulary.KEYWORDS):
        let literal = if name == "true" or name == "false": tree.boolean(name == "true") else: tree.nil()
        scanner.set_type(scanner.take(name, end, literal), strings.replace_byte(name, '_', '-'))
    else:
        scanner.take("identifier", end, tree.nil())

function operator():
    var text = scanner.between(scanner.offset, scanner.offset + 3)
    while text != "" and strings.lookup(text, vocabulary.OPERATORS) == "":
        text = strings.slice(text, 0, strings.length(text) - 1)
    if text == "":
        scanner.error(strings.fill("unexpected character \"{}\"", show_byte(scanner.offset)), scanner.offset)
    if text == "(" or text == "[":
        open_groups += 1
    else if text == ")" or text == "]":
        if open_groups == 0:
            scanner.error("unexpected closing delimiter", scanner.offset)
        open_groups -= 1
    let taken = scanner.take(text, scanner.offset + strings.length(text), tree.nil())
    scanner.set_type(taken, strings.lookup(text, vocabulary.OPERATORS))

function show_byte(offset: int) -> str:
    let code = scanner.byte_at(offset)
    let hex = strings.digits(ulong<-code, 16, 2)
    let letter = strings.lookup(hex, "07 a 08 b 0B v 0C f 1B e 5C \\")
    if letter != "":
        return strings.concat("\\", letter)
    return if code >= ' ' and code <= '~': scanner.between(offset, offset + 1) else: strings.concat("\\x", hex)
