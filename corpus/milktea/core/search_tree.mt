import core.lib.memory
import core.lib.print

struct Node:
    key: int
    left: ptr[Node]?
    right: ptr[Node]?

function insert(tree: ptr[Node]?, key: int) -> ptr[Node]:
    unsafe:
        let node = tree else:
            let leaf = ptr[Node]<-memory.zeroed(1, size_of(Node))
            leaf.key = key
            return leaf
        if key < node.key:
            node.left = insert(node.left, key)
        else:
            node.right = insert(node.right, key)
        return node

function walk(tree: ptr[Node]?) -> void:
    let node = tree else:
        return
    unsafe:
        walk(node.left)
        print.value("key", node.key)
        walk(node.right)

function main() -> int:
    var root: ptr[Node]? = null
    for index in 1..10:
        root = insert(root, index * 37 % 23)
    walk(root)
    return 0
