# Types, and the names of modules and interfaces.
import cursor
import parse_literals as literals
import strings
import tree

public function qualified_name(what: str) -> tree.Node:
    let node = tree.make("QualifiedName", cursor.here())
    let parts = tree.set_list(node, "parts")
    tree.push(parts, tree.get(cursor.word(what), "lexeme"))
    while cursor.accept("."):
        tree.push(parts, tree.get(cursor.word(strings.concat(what, " after '.'")), "lexeme"))
    return node

public function name_node(parts: tree.Node, at: tree.Position) -> tree.Node:
    let node = tree.make("QualifiedName", at)
    tree.set(node, "parts", parts)
    return node

public function dotted(name: tree.Node) -> str:
    return tree.join(tree.get(name, "parts"), ".")

public function type_reference() -> tree.Node:
    cursor.descend()
    defer: cursor.ascend()
    let kind = cursor.kind()
    if kind == "fn": return signature("FunctionType", "function type parameters")
    if kind == "proc": return signature("ProcType", "proc type parameters")
    if kind == "dyn": return dyn_type()
    if kind == "(": return tuple_type()
    if kind == "@": return lifetime_type()
    return named_type()

function named_type() -> tree.Node:
    let node = tree.placed("TypeRef", cursor.here())
    let name = qualified_name("identifier")
    tree.set(node, "name", name)
    if cursor.accept("["):
        if dotted(name) == "ref" and cursor.kind() == "@":
            tree.set(node, "lifetime", lifetime())
            cursor.expect(",", "expected ',' after lifetime in type arguments")
        tree.set(node, "arguments", type_arguments())
    let nullable = cursor.accept("?")
    tree.set_flag(node, "nullable", nullable)
    tree.set_int(node, "length", strings.length(dotted(name)) + int<-nullable)
    return node

public function type_arguments() -> tree.Node:
    let arguments = tree.list()
    while cursor.in_list(arguments, "]"):
        let argument = tree.make("TypeArgument", cursor.here())
        tree.set(argument, "value", if literals.at_number(): literals.number() else: type_reference())
        tree.push(arguments, argument)
    cursor.close("]", "type arguments")
    return arguments

public function lifetime() -> tree.Node:
    cursor.advance()
    return tree.string(strings.concat("@", cursor.lexeme(cursor.word("lifetime name after @"))))

function lifetime_type() -> tree.Node:
    let node = tree.placed("TypeRef", cursor.here())
    let name = lifetime()
    tree.set(node, "name", name_node(tree.list_of(name), tree.at(node)))
    tree.set_int(node, "length", strings.length(tree.text_of(name)))
    return node

## `fn` or `proc`, its parameters and its return type.
public function signature(tag: str, what: str) -> tree.Node:
    let keyword = cursor.advance()
    let node = tree.make(tag, tree.at(keyword))
    cursor.expect("(", strings.concat("expected '(' after ", cursor.lexeme(keyword)))
    let params = tree.set_list(node, "params")
    while cursor.in_list(params, ")"):
        let parameter = cursor.named("Param", cursor.word("function type parameter name"))
        cursor.expect(":", "expected ':' after function type parameter name")
        tree.set(parameter, "type", type_reference())
        tree.push(params, parameter)
    cursor.close(")", what)
    cursor.expect("->", strings.concat("expected '->' after ", what))
    tree.set(node, "return_type", type_reference())
    return node

function dyn_type() -> tree.Node:
    let node = cursor.keyword_node("DynType")
    cursor.expect("[", "expected '[' after dyn")
    tree.set(node, "interface", interface_name())
    cursor.close("]", "interface name")
    tree.set_flag(node, "nullable", cursor.accept("?"))
    return node

public function interface_name() -> tree.Node:
    let node = qualified_name("identifier")
    tree.place(node, tree.at(node))
    if cursor.accept("["):
        let arguments = tree.set_list(node, "type_arguments")
        while cursor.in_list(arguments, "]"):
            tree.push(arguments, type_reference())
        cursor.close("]", "type arguments")
    return node

## A tuple, or one type in parentheses.
function tuple_type() -> tree.Node:
    let node = tree.make("TupleType", tree.at(cursor.advance()))
    let elements = tree.list_of(type_reference())
    if cursor.kind() != ",":
        cursor.close(")", "type")
        return tree.last(elements)
    while cursor.accept(","):
        tree.push(elements, type_reference())
    cursor.close(")", "tuple type elements")
    tree.set(node, "element_types", elements)
    tree.set_flag(node, "nullable", cursor.accept("?"))
    return node
