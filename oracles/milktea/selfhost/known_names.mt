# The names that tell the cast `T<-x` from the comparison `a<-x`, and `f[T]` from `a[i]`.
import cursor
import strings
import tree
import vocabulary

const TYPE_KEYWORDS: str = "struct enum opaque type union variant flags"

var type_names: tree.Node
var import_names: tree.Node
var generic_functions: tree.Node
var type_parameters: tree.Node

## A name may be used above its declaration, so this reads every token that is not indented.
public function collect(tokens: tree.Node):
    type_names = tree.bare("table")
    import_names = tree.bare("table")
    generic_functions = tree.bare("table")
    type_parameters = tree.list()
    var level = 0
    for index in 0..tree.count(tokens):
        let kind = kind_at(tokens, index)
        level += int<-(kind == "indent") - int<-(kind == "dedent")
        if level == 0:
            declaration(tokens, index)

function kind_at(tokens: tree.Node, index: int) -> str:
    return cursor.kind_of(tree.item(tokens, index))

function declaration(tokens: tree.Node, index: int):
    let kind = kind_at(tokens, index)
    if strings.is_one_of(kind, TYPE_KEYWORDS):
        note(type_names, tree.item(tokens, index + 1))
    else if kind == "function" and kind_at(tokens, index + 2) == "[":
        note(generic_functions, tree.item(tokens, index + 1))
    else if kind == "import":
        note(import_names, import_name(tokens, index + 1))

function import_name(tokens: tree.Node, start: int) -> tree.Node:
    var last = tree.nil()
    for index in start..tree.count(tokens):
        let kind = kind_at(tokens, index)
        if kind == "as":
            return tree.item(tokens, index + 1)
        if kind == "newline":
            break
        if kind == "identifier":
            last = tree.item(tokens, index)
    return last

function note(names: tree.Node, token: tree.Node):
    if cursor.kind_of(token) == "identifier":
        tree.set_flag(names, cursor.lexeme(token), true)

## Makes named nodes count as types, and gives the mark at which to forget them.
public function add_parameters(parameters: tree.Node) -> int:
    let mark = tree.count(type_parameters)
    tree.push_all(type_parameters, parameters)
    return mark

public function forget_parameters(mark: int):
    tree.truncate(type_parameters, mark)

public function is_import(name: str) -> bool:
    return tree.has(import_names, name)

public function is_generic_function(name: str) -> bool:
    return tree.has(generic_functions, name)

public function is_type(name: str) -> bool:
    return (
        is_import(name)
        or tree.has(type_names, name)
        or tree.exists(tree.find_named(type_parameters, name))
        or strings.is_one_of(name, vocabulary.CORE_TYPES)
        or strings.is_one_of(name, vocabulary.CORE_GENERICS)
        or strings.is_one_of(name, vocabulary.OTHER_TYPES)
    )
