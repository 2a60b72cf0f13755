variant Tree:
    leaf(weight: int)
    fork(left: Tree, right: Tree)
    bush(twigs: array[Tree, 2])
    tagged(tag: Tag)

struct Tag:
    name: str
    below: Tree

function grow() -> Tree:
    let leaf = Tree.leaf(weight = 1)
    let fork = Tree.fork(left = leaf, right = Tree.leaf(weight = 2))
    let bush = Tree.bush(twigs = array[Tree, 2](leaf, fork))
    return Tree.tagged(tag = Tag(name = "top", below = bush))

function weigh(tree: Tree) -> int:
    match tree:
        Tree.leaf(weight):
            return weight
        Tree.fork as fork:
            return weigh(fork.left) + weigh(fork.right)
        _:
            return 0
