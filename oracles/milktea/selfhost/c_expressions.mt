# Writes IR expressions as C. Each result can stand as an operand without further parentheses.
#
# Types are defined in the order in which they are first spelled, and Milk Tea leaves the order of a call's
# arguments open. So no call here has two arguments that may spell a type.
import c_names
import c_types
import integers
import ir
import strings
import tree
import types

public function expression(node: tree.Node) -> str:
    let tag = tree.tag(node)
    let datatype = types.of(node)
    if tag == "Name": return tree.text(node, "name")
    if tag == "IntegerLiteral": return integer(ir.value_of(node), types.backing(datatype))
    if tag == "BooleanLiteral": return if tree.flag(node, "value"): "true" else: "false"
    if tag == "NullLiteral": return "NULL"
    if tag == "StringLiteral" and tree.flag(node, "cstring"): return quote(tree.text(node, "value"))
    if strings.is_one_of(tag, "StringLiteral ZeroInit ArrayLiteral AggregateLiteral Cast"):
        let spelled = c_types.spell(datatype)
        return strings.fill2("(({}){})", spelled, if tag == "Cast": part(node, "expression") else: initializer(node))
    if tag == "SizeofExpr": return strings.fill("sizeof({})", c_types.spell(tree.get(node, "target_type")))
    if tag == "AddressOf": return strings.fill("(&{})", part(node, "expression"))
    if tag == "Unary": return unary(node)
    if tag == "Binary": return binary(node)
    if tag == "Conditional": return conditional(node)
    if tag == "Member": return member(node)
    if tag == "Call": return call(node)
    return element(node)

## A field of the node, as C.
public function part(node: tree.Node, key: str) -> str:
    return expression(tree.get(node, key))

## Like `expression`, but with bare braces, which a static variable needs.
public function initializer(node: tree.Node) -> str:
    if tree.is_a(node, "StringLiteral") and not tree.flag(node, "cstring"):
        let text = tree.text(node, "value")
        return strings.fill2("{{}, {}}", quote(text), strings.decimal(strings.length(text)))
    if not strings.is_one_of(tree.tag(node), "ZeroInit ArrayLiteral AggregateLiteral"):
        return expression(node)
    let elements = tree.get(node, "elements")
    let fields = tree.get(node, "fields")
    var parts: strings.Buffer
    for index in 0..tree.count(elements):
        strings.add_item(parts, ", ", initializer(tree.item(elements, index)))
    for index in 0..tree.count(fields):
        let field = tree.item(fields, index)
        let name = c_names.escape(tree.text(field, "name"))
        strings.add_item(parts, ", ", strings.fill2(".{} = {}", name, initializer(tree.get(field, "value"))))
    if parts.used == 0:
        return if types.has_form(types.of(node), "struct array span str"): "{0}" else: "0"
    return strings.fill(if tree.count(elements) > 0: "{{{}}}" else: "{{}}", strings.contents(parts))

function integer(value: integers.Integer, datatype: tree.Node) -> str:
    let is_unsigned = not types.is_signed(datatype) and types.size(datatype) >= 4
    let suffix = strings.concat(if is_unsigned: "U" else: "", if types.size(datatype) == 8: "L" else: "")
    if not value.negative:
        return strings.concat(integers.show(value), suffix)
    if not types.fits(integers.from_unsigned(integers.magnitude(value)), datatype):
        # C has no literal for the least value of a type.
        return strings.fill2("({}{} - 1)", integers.show(integers.from_signed(value.bits + 1)), suffix)
    return strings.fill2("({}{})", integers.show(value), suffix)

## Three octal digits cannot run into the next character, and an escaped "?" starts no trigraph.
function quote(text: str) -> str:
    var quoted: strings.Buffer
    for offset in 0..strings.length(text):
        let code = strings.byte_at(text, offset)
        if code >= ' ' and code <= '~' and code != '"' and code != '\\' and code != '?':
            strings.add_byte(quoted, code)
        else:
            strings.add(quoted, strings.concat("\\", strings.digits(ulong<-code, 8, 3)))
    return strings.fill("\"{}\"", strings.contents(quoted))

## C computes in int at least, so a narrower result is cut back to its type.
function narrow(text: str, datatype: tree.Node) -> str:
    if types.is_integer(datatype) and types.size(datatype) < 4:
        return strings.fill2("(({}){})", c_types.spell(datatype), text)
    return text

function operator_of(node: tree.Node) -> str:
    let operator = tree.text(node, "operator")
    let replaced = strings.lookup(operator, "and && or || not !")
    return if replaced == "": operator else: replaced

function unary(node: tree.Node) -> str:
    let text = strings.fill2("({}{})", operator_of(node), part(node, "operand"))
    return if operator_of(node) == "*": text else: narrow(text, types.of(node))

function binary(node: tree.Node) -> str:
    let left = part(node, "left")
    let right = part(node, "right")
    if types.form_of(tree.get(node, "left")) == "str":
        return strings.fill3("({}mt_str_equal({}, {}))", if operator_of(node) == "!=": "!" else: "", left, right)
    return narrow(strings.fill3("({} {} {})", left, operator_of(node), right), types.of(node))

function conditional(node: tree.Node) -> str:
    let condition = part(node, "condition")
    let first = part(node, "then_expression")
    return strings.fill3("({} ? {} : {})", condition, first, part(node, "else_expression"))

function member(node: tree.Node) -> str:
    let receiver = tree.get(node, "receiver")
    let name = c_names.escape(tree.text(node, "member"))
    if tree.is_a(receiver, "Unary"):
        return strings.fill2("{}->{}", part(receiver, "operand"), name)
    return strings.fill2("{}.{}", expression(receiver), name)

function call(node: tree.Node) -> str:
    let arguments = tree.get(node, "arguments")
    var texts: strings.Buffer
    for index in 0..tree.count(arguments):
        strings.add_item(texts, ", ", expression(tree.item(arguments, index)))
    return strings.fill2("{}({})", tree.text(node, "callee"), strings.contents(texts))

function element(node: tree.Node) -> str:
    let receiver = part(node, "receiver")
    let index = part(node, "index")
    let container = types.of(tree.get(node, "receiver"))
    if tree.is_a(node, "Index"):
        return strings.fill2("{}[{}]", receiver, index)
    if tree.is_a(node, "CheckedSpanIndex"):
        return strings.fill3("(*{}_at({}, {}))", c_types.spell(container), receiver, index)
    let length = strings.decimal(tree.get_int(container, "length"))
    return strings.fill3("{}.items[mt_check_index({}, {}, \"array index out of bounds\")]", receiver, index, length)
