# Writes tokens and trees as mtc's S-expressions.
import integers
import strings
import tree

var output: strings.Buffer
var fields: tree.Node
var tag_prefix: str

public function dump(root: tree.Node, layouts: str, prefix: str) -> str:
    read_layouts(layouts)
    tag_prefix = prefix
    write_value(root, "")
    strings.add(output, "\n")
    return strings.contents(output)

function read_layouts(layouts: str):
    fields = tree.bare("table")
    let lines = tree.split(layouts, '\n')
    for line in 0..tree.count(lines):
        let words = tree.split(tree.text_at(lines, line), ' ')
        let entries = tree.set_list(fields, tree.text_at(words, 0))
        for index in 1..tree.count(words):
            tree.push(entries, tree.split(tree.text_at(words, index), '='))

function write_value(value: tree.Node, if_unset: str):
    let tag = tree.tag(value)
    if tag == "nil":
        strings.add(output, if if_unset == "": "nil" else: if_unset)
    else if tag == "word":
        strings.add(output, tree.text_of(value))
    else if tag == "number":
        strings.add(output, integers.show(tree.number_of(value)))
    else if tag == "string":
        write_string(tree.text_of(value))
    else if tag == "list":
        write_list(value)
    else:
        write_node(value)

function write_list(items: tree.Node):
    strings.add(output, "(")
    for index in 0..tree.count(items):
        if index > 0:
            strings.add(output, " ")
        write_value(tree.item(items, index), "")
    strings.add(output, ")")

function write_node(node: tree.Node):
    let tag = tree.tag(node)
    strings.add(output, "(")
    if not strings.starts_with(tag, "Types::"):
        strings.add(output, tag_prefix)
    strings.add(output, tag)
    let entries = tree.get(fields, tag)
    for index in 0..tree.count(entries):
        let entry = tree.item(entries, index)
        let name = tree.text_at(entry, 0)
        if tree.is_a(tree.get(node, name), "hidden"):
            continue
        strings.add(output, " :")
        strings.add(output, name)
        strings.add(output, " ")
        write_value(tree.get(node, name), tree.text_at(entry, 1))
    strings.add(output, ")")

## mtc does not double a backslash.
function write_string(text: str):
    strings.add(output, "\"")
    for offset in 0..strings.length(text):
        let code = strings.byte_at(text, offset)
        match code:
            '"':
                strings.add(output, "\\\"")
            '\n':
                strings.add(output, "\\n")
            '\r':
                strings.add(output, "\\r")
            '\t':
                strings.add(output, "\\t")
            _:
                strings.add_byte(output, code)
    strings.add(output, "\"")
