# Numbers, characters, booleans and plain strings.
import cursor
import floats
import strings
import tree

public function at_number() -> bool:
    return cursor.kind() == "integer" or cursor.kind() == "float"

function from_token(tag: str, token: tree.Node) -> tree.Node:
    let node = tree.make(tag, tree.at(token))
    tree.copy(node, "lexeme", token)
    tree.copy_as(node, "value", token, "literal")
    return node

public function number() -> tree.Node:
    let token = cursor.advance()
    if cursor.kind_of(token) == "float":
        let node = from_token("FloatLiteral", token)
        tree.set(node, "value", tree.word(floats.show(cursor.lexeme(token))))
        return node
    let node = from_token("IntegerLiteral", token)
    tree.copy(node, "suffix", token)
    tree.copy(node, "magnitude", token)
    return node

public function character() -> tree.Node:
    let node = from_token("CharLiteral", cursor.advance())
    tree.place(node, tree.at(node))
    return node

public function boolean(value: bool, at: tree.Position) -> tree.Node:
    let node = tree.make("BooleanLiteral", at)
    tree.set_flag(node, "value", value)
    return node

public function at_string() -> bool:
    return cursor.kind() == "string" or cursor.kind() == "cstring"

## Strings side by side are one.
public function string() -> tree.Node:
    let node = tree.make("StringLiteral", cursor.here())
    var lexeme: strings.Buffer
    var value: strings.Buffer
    var cstring = true
    while at_string():
        cstring = cstring and cursor.kind() == "cstring"
        let token = cursor.advance()
        strings.add(lexeme, cursor.lexeme(token))
        strings.add(value, tree.text(token, "literal"))
    tree.set_text(node, "lexeme", strings.contents(lexeme))
    tree.set_text(node, "value", strings.contents(value))
    tree.set_flag(node, "cstring", cstring)
    return node
