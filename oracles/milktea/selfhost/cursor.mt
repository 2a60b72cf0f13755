# The parser's place among the tokens.
import source
import strings
import tree
import vocabulary

var tokens: tree.Node
public var index: int
var depth: int
var is_inline: bool
# What tells the cast `T<-x` from the comparison `a<-x`, and `f[T]` from `a[i]`.
public var type_names: tree.Node
public var import_names: tree.Node

public function begin(file_tokens: tree.Node):
    tokens = file_tokens
    index = 0
    depth = 0
    is_inline = false
    import_names = tree.bare("table")
    type_names = tree.bare("table")
    let built_in = strings.fill3("{} {} {}", vocabulary.CORE_TYPES, vocabulary.CORE_GENERICS, vocabulary.OTHER_TYPES)
    let names = tree.split(built_in, ' ')
    for place in 0..tree.count(names):
        tree.set_flag(type_names, tree.text_at(names, place), true)

public function token_at(place: int) -> tree.Node:
    return if place < tree.count(tokens): tree.item(tokens, place) else: tree.last(tokens)

public function kind_at(place: int) -> str:
    return tree.text(token_at(place), "kind")

public function lexeme(token: tree.Node) -> str:
    return tree.text(token, "lexeme")

public function names_a_type(place: int) -> bool:
    return tree.has(type_names, lexeme(token_at(place)))

public function peek() -> tree.Node:
    return token_at(index)

public function here() -> tree.Position:
    return tree.at(peek())

public function kind() -> str:
    return kind_at(index)

public function next_kind() -> str:
    return kind_at(index + 1)

public function advance() -> tree.Node:
    index += 1
    return token_at(index - 1)

public function accept(wanted: str) -> bool:
    let found = kind() == wanted
    if found:
        index += 1
    return found

public function error_at(message: str, token: tree.Node):
    source.error("parse/error", message, tree.at(token))

public function error(message: str):
    error_at(message, peek())

public function unsupported(construct: str):
    source.unsupported("parse", construct, here())

public function refuse(unwanted: str, construct: str):
    if kind() == unwanted:
        unsupported(construct)

public function expect(wanted: str, message: str) -> tree.Node:
    if kind() != wanted:
        error(message)
    return advance()

## mtc reports a missing bracket at the token that it should follow.
public function close(bracket: str, what: str):
    if not accept(bracket):
        error_at(strings.fill2("expected '{}' after {}", bracket, what), token_at(index - 1))

public function is_word(token_kind: str) -> bool:
    return token_kind == "identifier" or strings.is_one_of(token_kind, vocabulary.KEYWORDS)

## A name in a place where a keyword will do as well.
public function word(what: str) -> tree.Node:
    if not is_word(kind()):
        error(strings.concat("expected ", what))
    return advance()

public function name(what: str) -> tree.Node:
    if kind() != "identifier" and is_word(kind()):
        error(strings.fill2("keyword '{}' cannot be used as {}", kind(), what))
    return word(what)

## A node that has the token's position, and its text as a name.
public function named(tag: str, token: tree.Node) -> tree.Node:
    let node = tree.placed(tag, tree.at(token))
    tree.set_text(node, "name", lexeme(token))
    return node

## Sets whether statements share a line with their header, and gives the setting before.
public function set_inline(value: bool) -> bool:
    let before = is_inline
    is_inline = value
    return before

public function end_statement():
    if not is_inline:
        expect("newline", "expected end of statement")

public function open_block():
    expect(":", "expected ':' before block")
    expect("newline", "expected newline before block")
    expect("indent", "expected indented block")

## Whether another line of the block follows. Leaves the block if none does.
public function in_block() -> bool:
    while accept("newline"):
        pass
    return not accept("dedent")

public function descend():
    depth += 1
    source.check_nesting("parse", depth, here())

public function ascend():
    depth -= 1
