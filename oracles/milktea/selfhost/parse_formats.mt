# Format strings. The text of each interpolation is lexed and parsed by itself.
import cursor
import lexer
import parse_expressions as expressions
import scanner
import source
import strings
import tree

public function format_string() -> tree.Node:
    let token = cursor.advance()
    let node = tree.make("FormatString", tree.at(token))
    let pieces = tree.get(token, "parts")
    let parts = tree.set_list(node, "parts")
    for index in 0..tree.count(pieces):
        let piece = tree.item(pieces, index)
        tree.push(parts, if tree.is_a(piece, "FormatTextPart"): piece else: interpolation(piece))
    return node

function interpolation(piece: tree.Node) -> tree.Node:
    let node = tree.make("FormatExprPart", tree.at(piece))
    let text = without_format(tree.text(piece, "source"))
    if text != tree.text(piece, "source"):
        tree.set(node, "format_spec", tree.bare("hidden"))
    let outside = cursor.begin(tokens_of(text, tree.at(piece)))
    tree.set(node, "expression", expressions.expression())
    cursor.skip_newlines()
    cursor.expect("eof", "expected end of interpolation")
    cursor.return_to(outside)
    return node

## mtc moves every line of the text to the right, not only the first.
function tokens_of(text: str, at: tree.Position) -> tree.Node:
    let margin = scanner.leading_blanks(text)
    let tokens = lexer.lex(tree.Position(path = at.path, text = scanner.trimmed(text), line = 1, column = 1))
    for index in 0..tree.count(tokens):
        let token = tree.item(tokens, index)
        let within = tree.at(token)
        tree.place(token, source.moved(at, at.line + within.line - 1, at.column + margin + within.column - 1))
    return tokens

## Without an ending such as `:x` or `:.2`.
function without_format(text: str) -> str:
    var colon = strings.length(text) - 1
    while colon >= 0 and strings.byte_at(text, colon) != ':':
        colon -= 1
    let before = strings.slice(text, 0, colon)
    let has_format = colon >= 0 and is_format(scanner.trimmed(strings.after(text, colon + 1)))
    return if has_format and open_brackets(before) == 0: before else: text

function is_format(text: str) -> bool:
    var end = 1
    while strings.is_digit(strings.byte_at(text, end)):
        end += 1
    let is_precision = strings.starts_with(text, ".") and end > 1 and end == strings.length(text)
    return is_precision or strings.is_one_of(text, "x X o O b B")

function open_brackets(text: str) -> int:
    var count = 0
    var offset = 0
    while offset < strings.length(text):
        let code = strings.byte_at(text, offset)
        if code == '"':
            offset = scanner.closing_quote(text, offset, strings.length(text))
            if offset < 0:
                return count + 1
        else if code == '(' or code == '[':
            count += 1
        else if (code == ')' or code == ']') and count > 0:
            count -= 1
        offset += 1
    return count
