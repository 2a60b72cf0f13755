# The expressions that need no operator.
import cursor
import parse_expressions as expressions
import parse_formats
import parse_literals as literals
import parse_postfix
import parse_statements
import parse_types
import strings
import tree

public function primary() -> tree.Node:
    let kind = cursor.kind()
    if literals.at_number(): return literals.number()
    if literals.at_string(): return literals.string()
    if kind == "char-literal": return literals.character()
    if kind == "true" or kind == "false": return literals.boolean(kind == "true", tree.at(cursor.advance()))
    if kind == "fstring": return parse_formats.format_string()
    if kind == "null": return null_literal()
    if kind == "size_of": return measure("SizeofExpr")
    if kind == "align_of": return measure("AlignofExpr")
    if kind == "offset_of": return field_offset()
    if kind == "proc": return closure()
    if kind == "(": return parenthesized()
    return cursor.named("Identifier", cursor.word("expression"))

function null_literal() -> tree.Node:
    let node = tree.placed("NullLiteral", tree.at(cursor.advance()))
    if cursor.accept("["):
        tree.set(node, "type", parse_types.type_reference())
        cursor.close("]", "typed null literal")
    return node

## A keyword, "(" and a type.
function about_type(tag: str) -> tree.Node:
    let keyword = cursor.advance()
    cursor.expect("(", strings.concat("expected '(' after ", cursor.lexeme(keyword)))
    return tree.holding(tag, tree.at(keyword), "type", parse_types.type_reference())

function measure(tag: str) -> tree.Node:
    let keyword = cursor.kind()
    let node = about_type(tag)
    cursor.close(")", strings.concat(keyword, " type"))
    return node

function field_offset() -> tree.Node:
    let node = about_type("OffsetofExpr")
    cursor.expect(",", "expected ',' after offset_of type")
    tree.copy_as(node, "field", cursor.name("field name in offset_of"), "lexeme")
    cursor.close(")", "offset_of field")
    return node

function closure() -> tree.Node:
    let node = parse_types.signature("ProcExpr", "proc parameters")
    if cursor.kind() == ":" and cursor.next_kind() == "newline":
        tree.set(node, "body", parse_statements.block())
        return node
    let at = tree.at(cursor.expect(":", "expected ':' before proc body"))
    tree.set(node, "body", tree.list_of(tree.holding("ReturnStmt", at, "value", expressions.expression())))
    return node

## A tuple, or one element in parentheses.
function parenthesized() -> tree.Node:
    let node = tree.placed("ExpressionList", tree.at(cursor.advance()))
    let elements = tree.list_of(element())
    if not cursor.accept(","):
        cursor.close(")", "expression")
        return tree.last(elements)
    tree.push(elements, element())
    while cursor.in_list(elements, ")"):
        tree.push(elements, element())
    cursor.close(")", "tuple elements")
    tree.set(node, "elements", elements)
    return node

function element() -> tree.Node:
    let node = parse_postfix.argument()
    return if tree.has(node, "name"): node else: tree.get(node, "value")
