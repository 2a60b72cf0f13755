# Types, and the look-ahead that tells whether one comes next.
import cursor
import source
import strings
import tree

public function qualified_name() -> tree.Node:
    let node = tree.make("QualifiedName", cursor.here())
    let parts = tree.set_list(node, "parts")
    tree.push(parts, tree.get(cursor.word("identifier"), "lexeme"))
    while cursor.accept("."):
        tree.push(parts, tree.get(cursor.word("identifier after '.'"), "lexeme"))
    return node

public function dotted(name: tree.Node) -> str:
    return tree.join(tree.get(name, "parts"), ".")

public function type_reference() -> tree.Node:
    cursor.refuse("fn", "function type")
    cursor.refuse("proc", "proc type")
    cursor.refuse("dyn", "dyn type")
    cursor.refuse("(", "tuple type")
    cursor.refuse("@", "lifetime")
    cursor.refuse("float", "float literal")
    cursor.descend()
    let node = tree.placed("TypeRef", cursor.here())
    let name = qualified_name()
    tree.set(node, "name", name)
    if cursor.accept("["):
        tree.set(node, "arguments", type_arguments())
    let nullable = cursor.accept("?")
    tree.set_flag(node, "nullable", nullable)
    tree.set_int(node, "length", strings.length(dotted(name)) + int<-nullable)
    cursor.ascend()
    return node

public function type_arguments() -> tree.Node:
    let arguments = tree.list()
    while cursor.kind() != "]":
        let argument = tree.make("TypeArgument", cursor.here())
        tree.set(argument, "value", if cursor.kind() == "integer": integer_literal() else: type_reference())
        tree.push(arguments, argument)
        if not cursor.accept(","):
            break
    cursor.close("]", "type arguments")
    return arguments

public function integer_literal() -> tree.Node:
    let token = cursor.advance()
    let node = tree.make("IntegerLiteral", tree.at(token))
    tree.set(node, "value", tree.get(token, "literal"))
    tree.copy(node, "lexeme", token)
    tree.copy(node, "suffix", token)
    tree.copy(node, "magnitude", token)
    return node

## The index after the type that starts at `start`, or -1 if none does.
public function skip_type(start: int, depth: int) -> int:
    if depth > source.MAX_NESTING or not cursor.is_word(cursor.kind_at(start)):
        return -1
    var index = start + 1
    while cursor.kind_at(index) == "." and cursor.is_word(cursor.kind_at(index + 1)):
        index += 2
    if cursor.kind_at(index) == "[":
        index = skip_type_arguments(index, depth + 1)
    return if index >= 0 and cursor.kind_at(index) == "?": index + 1 else: index

public function skip_type_arguments(start: int, depth: int) -> int:
    var index = start + 1
    while cursor.kind_at(index) != "]":
        index = if cursor.kind_at(index) == "integer": index + 1 else: skip_type(index, depth)
        if index < 0:
            return -1
        if cursor.kind_at(index) != ",":
            break
        index += 1
    return if cursor.kind_at(index) == "]": index + 1 else: -1
