# Attributes: their declarations, and their uses as `@[name(...)]`.
import cursor
import parse_functions
import parse_postfix
import parse_types
import strings
import tree

const TARGETS: str = "callable const enum event field flags struct union variant"

public function applications() -> tree.Node:
    let all = tree.list()
    while cursor.accept("@"):
        cursor.expect("[", "expected '[' after '@'")
        if cursor.kind() == "]":
            cursor.error("expected attribute in attribute list")
        let group = tree.list()
        while cursor.in_list(group, "]"):
            tree.push(group, application())
        cursor.close("]", "attributes")
        cursor.skip_newlines()
        tree.push_all(all, group)
    return all

function application() -> tree.Node:
    let node = tree.placed("AttributeApplication", cursor.here())
    tree.set(node, "name", parse_types.qualified_name("attribute name"))
    if cursor.kind() == "(":
        tree.set(node, "arguments", parse_postfix.call_arguments())
    return node

## Gives a declaration its attributes. A struct also shows the two that decide its layout.
public function attach(node: tree.Node, attributes: tree.Node) -> tree.Node:
    tree.set(node, "attributes", attributes)
    for index in 0..tree.count(attributes):
        let name = parse_types.dotted(tree.get(tree.item(attributes, index), "name"))
        let first = tree.item(tree.get(tree.item(attributes, index), "arguments"), 0)
        if name == "packed":
            tree.set_flag(node, "packed", true)
        if name == "align" and not tree.has(first, "name") and tree.is_a(tree.get(first, "value"), "IntegerLiteral"):
            tree.copy_as(node, "alignment", tree.get(first, "value"), "value")
    return node

public function attribute_declaration() -> tree.Node:
    let keyword = cursor.previous()
    cursor.expect("[", "expected '[' after attribute")
    let targets = tree.list()
    while cursor.in_list(targets, "]"):
        tree.push(targets, target())
    cursor.close("]", "attribute targets")
    let node = cursor.named("AttributeDecl", cursor.word("attribute name"))
    tree.copy(node, "line", keyword)
    tree.set(node, "targets", targets)
    if cursor.kind() == "(":
        tree.set(node, "params", parse_functions.parameters())
    cursor.end_statement()
    return node

function target() -> tree.Node:
    let token = cursor.word("attribute target")
    if not strings.is_one_of(cursor.lexeme(token), TARGETS):
        cursor.error_at(strings.concat("unknown attribute target ", cursor.lexeme(token)), token)
    return tree.word(strings.concat(":", cursor.lexeme(token)))
