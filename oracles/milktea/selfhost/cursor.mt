# The parser's place among the tokens.
import source
import strings
import tree
import vocabulary

public struct Place:
    tokens: tree.Node
    index: int
    # Whether statements share a line with their header.
    is_inline: bool

var place: Place
var depth: int
var trials: int
var trial_failed: bool

## Starts on other tokens, and gives the place to return to.
public function begin(tokens: tree.Node) -> Place:
    let before = place
    place = Place(tokens = tokens)
    return before

public function return_to(before: Place):
    place = before

## A trial reads ahead. An error in it ends the file, not the compilation, so every rule soon returns.
public function begin_trial() -> Place:
    trials += 1
    return place

## Goes back to `start`, unless the trial had no error and what it read is wanted. Says whether it stays.
public function end_trial(start: Place, wanted: bool) -> bool:
    let stays = wanted and not trial_failed
    trials -= 1
    trial_failed = false
    if not stays:
        place = start
    return stays

public function token(ahead: int) -> tree.Node:
    let found = tree.item(place.tokens, place.index + ahead)
    return if trial_failed or tree.is_nil(found): tree.last(place.tokens) else: found

public function kind_of(any_token: tree.Node) -> str:
    return tree.text(any_token, "kind")

public function lexeme(any_token: tree.Node) -> str:
    return tree.text(any_token, "lexeme")

public function peek() -> tree.Node:
    return token(0)

public function previous() -> tree.Node:
    return token(-1)

public function here() -> tree.Position:
    return tree.at(peek())

public function kind() -> str:
    return kind_of(peek())

public function next_kind() -> str:
    return kind_of(token(1))

public function advance() -> tree.Node:
    place.index += 1
    return previous()

public function accept(wanted: str) -> bool:
    let found = kind() == wanted
    if found:
        advance()
    return found

public function error_at(message: str, node: tree.Node):
    if trials == 0:
        source.error("parse/error", message, tree.at(node))
    trial_failed = true

public function error(message: str):
    error_at(message, peek())

public function expect(wanted: str, message: str) -> tree.Node:
    if kind() != wanted:
        error(message)
    return advance()

## Whether another item of a list in brackets follows. The last may have a comma after it.
public function in_list(items: tree.Node, bracket: str) -> bool:
    return (tree.count(items) == 0 or accept(",")) and kind() != bracket

## mtc reports a missing bracket at the token that it should follow.
public function close(bracket: str, what: str):
    if not accept(bracket):
        error_at(strings.fill2("expected '{}' after {}", bracket, what), previous())

public function at_word() -> bool:
    return kind() == "identifier" or strings.is_one_of(kind(), vocabulary.KEYWORDS)

## A name in a place where a keyword will do as well.
public function word(what: str) -> tree.Node:
    if not at_word():
        error(strings.concat("expected ", what))
    return advance()

public function name(what: str) -> tree.Node:
    if kind() != "identifier" and at_word():
        error(strings.fill2("keyword '{}' cannot be used as {}", kind(), what))
    return word(what)

## A node that has the token's position, and its text as a name.
public function named(tag: str, name_token: tree.Node) -> tree.Node:
    let node = tree.placed(tag, tree.at(name_token))
    tree.copy_as(node, "name", name_token, "lexeme")
    return node

## The same, for the nodes whose position mtc leaves out.
public function named_only(tag: str, name_token: tree.Node) -> tree.Node:
    let node = tree.make(tag, tree.at(name_token))
    tree.copy_as(node, "name", name_token, "lexeme")
    return node

## Takes a keyword, and gives a node that has its position and length.
public function keyword_node(tag: str) -> tree.Node:
    let keyword = advance()
    let node = tree.placed(tag, tree.at(keyword))
    tree.set_int(node, "length", strings.length(lexeme(keyword)))
    return node

## Gives the setting before.
public function set_inline(value: bool) -> bool:
    let before = place.is_inline
    place.is_inline = value
    return before

public function end_statement():
    if not place.is_inline:
        expect("newline", "expected end of statement")

## mtc asks for no end of line after an expression that might end in a block.
public function end_statement_after(value: tree.Node):
    if not strings.is_one_of(tree.tag(value), "IfExpr MatchExpr ProcExpr"):
        end_statement()

public function skip_newlines():
    while accept("newline"):
        pass

public function at_inline_body() -> bool:
    return kind() == ":" and next_kind() != "newline"

public function open_block():
    expect(":", "expected ':' before block")
    expect("newline", "expected newline before block")
    expect("indent", "expected indented block")

## Whether another line of the block follows. Leaves the block if none does.
public function in_block() -> bool:
    skip_newlines()
    return not accept("dedent") and not trial_failed

public function descend():
    depth += 1
    source.check_nesting("parse", depth, here())

public function ascend():
    depth -= 1
