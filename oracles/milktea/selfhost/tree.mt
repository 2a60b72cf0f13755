# The one kind of node from which tokens, syntax trees, types and the IR are all made.
#
# A node is a tag and named fields. A field that was never set is nil; layouts.mt says which a dump shows.
# Plain values are nodes too, with the tags nil, string, word, number and list.
# A dump leaves out, with its name, a field whose value has the tag hidden.
import integers
import memory
import strings

public struct Position:
    path: str
    text: str
    line: int
    column: int

public struct Cell:
    tag: str
    at: Position
    text: str
    number: integers.Integer
    slots: ptr[Slot]
    count: int
    capacity: int

public struct Slot:
    key: str
    value: ptr[Cell]

public type Node = ptr[Cell]

var nothing: Cell = Cell(tag = "nil")

public function nil() -> Node:
    return ptr_of(nothing)

public function is_nil(node: Node) -> bool:
    return node == nil()

public function exists(node: Node) -> bool:
    return node != nil()

## A node with no position. One that only serves as a table from names to nodes has the tag "table".
public function bare(name: str) -> Node:
    unsafe:
        let node = ptr[Cell]<-memory.allocate(1, size_of(Cell))
        node.tag = name
        return node

public function make(name: str, position: Position) -> Node:
    let node = bare(name)
    unsafe: node.at = position
    return node

## A node that shows its position. mtc leaves it out of many.
public function placed(name: str, position: Position) -> Node:
    let node = bare(name)
    place(node, position)
    return node

public function place(node: Node, position: Position):
    unsafe: node.at = position
    set_int(node, "line", position.line)
    set_int(node, "column", position.column)

## A node with one field to start with.
public function holding(name: str, position: Position, key: str, value: Node) -> Node:
    let node = make(name, position)
    set(node, key, value)
    return node

public function tag(node: Node) -> str:
    return unsafe: node.tag

public function set_tag(node: Node, name: str):
    unsafe: node.tag = name

public function is_a(node: Node, name: str) -> bool:
    return tag(node) == name

public function at(node: Node) -> Position:
    return unsafe: node.at

# Plain values

public function string(value: str) -> Node:
    let node = bare("string")
    unsafe: node.text = value
    return node

## Text that a dump shows without quotes, such as a symbol.
public function word(value: str) -> Node:
    let node = bare("word")
    unsafe: node.text = value
    return node

public function number(value: integers.Integer) -> Node:
    let node = bare("number")
    unsafe: node.number = value
    return node

public function boolean(value: bool) -> Node:
    let node = word(if value: "true" else: "false")
    unsafe: node.number = integers.from_int(int<-value)
    return node

public function text_of(node: Node) -> str:
    return unsafe: node.text

public function number_of(node: Node) -> integers.Integer:
    return unsafe: node.number

# Lists. Nil passes for an empty one.

public function list() -> Node:
    return bare("list")

public function list_of(only: Node) -> Node:
    let items = list()
    push(items, only)
    return items

public function count(node: Node) -> int:
    return unsafe: node.count

public function item(node: Node, index: int) -> Node:
    if index < 0 or index >= count(node):
        return nil()
    return unsafe: read(node.slots + index).value

public function last(node: Node) -> Node:
    return item(node, count(node) - 1)

function append(node: Node, key: str, value: Node):
    unsafe:
        if node.count == node.capacity:
            node.capacity = node.capacity * 2 + 4
            node.slots = ptr[Slot]<-memory.grow(ptr[void]<-node.slots, node.count, node.capacity, size_of(Slot))
        read(node.slots + node.count) = Slot(key = key, value = value)
        node.count += 1

public function push(items: Node, value: Node):
    append(items, "", value)

public function push_all(items: Node, more: Node):
    for index in 0..count(more):
        push(items, item(more, index))

public function truncate(items: Node, kept: int):
    unsafe: items.count = kept

public function contains(items: Node, wanted: Node) -> bool:
    for index in 0..count(items):
        if item(items, index) == wanted:
            return true
    return false

public function find_named(items: Node, name: str) -> Node:
    for index in 0..count(items):
        if text(item(items, index), "name") == name:
            return item(items, index)
    return nil()

public function split(whole: str, separator: int) -> Node:
    let parts = list()
    var start = 0
    while start <= strings.length(whole):
        let end = strings.find(whole, separator, start)
        push(parts, string(strings.slice(whole, start, end)))
        start = end + 1
    return parts

public function text_at(items: Node, index: int) -> str:
    return text_of(item(items, index))

public function join(parts: Node, separator: str) -> str:
    var buffer: strings.Buffer
    for index in 0..count(parts):
        strings.add_item(buffer, separator, text_at(parts, index))
    return strings.contents(buffer)

# Fields

function slot_of(node: Node, key: str) -> int:
    unsafe:
        for index in 0..node.count:
            if read(node.slots + index).key == key:
                return index
    return -1

public function get(node: Node, key: str) -> Node:
    return item(node, slot_of(node, key))

public function has(node: Node, key: str) -> bool:
    return exists(get(node, key))

public function text(node: Node, key: str) -> str:
    return text_of(get(node, key))

public function integer(node: Node, key: str) -> integers.Integer:
    return number_of(get(node, key))

public function get_int(node: Node, key: str) -> int:
    return int<-integer(node, key).bits

public function flag(node: Node, key: str) -> bool:
    return get_int(node, key) != 0

public function set(node: Node, key: str, value: Node):
    let index = slot_of(node, key)
    if index < 0:
        append(node, key, value)
    else:
        unsafe: read(node.slots + index) = Slot(key = key, value = value)

public function set_text(node: Node, key: str, value: str):
    set(node, key, string(value))

public function set_int(node: Node, key: str, value: int):
    set(node, key, number(integers.from_int(value)))

public function set_flag(node: Node, key: str, value: bool):
    set(node, key, boolean(value))

public function copy(node: Node, key: str, origin: Node):
    set(node, key, get(origin, key))

public function copy_as(node: Node, key: str, origin: Node, origin_key: str):
    set(node, key, get(origin, origin_key))

## Adds to the list in a field, which need not be there yet.
public function push_to(node: Node, key: str, value: Node):
    push(if has(node, key): get(node, key) else: set_list(node, key), value)

## Gives a field a new, empty list, and returns the list.
public function set_list(node: Node, key: str) -> Node:
    let items = list()
    set(node, key, items)
    return items

public function children(node: Node) -> Node:
    let found = list()
    for index in 0..count(node):
        let value = item(node, index)
        if is_a(value, "list"):
            push_all(found, children(value))
        else if strings.is_capital(strings.byte_at(tag(value), 0)):
            push(found, value)
    return found
