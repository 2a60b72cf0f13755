import core.lib.print

struct Pair:
    left: int
    right: int

function swapped(pair: Pair) -> Pair:
    return Pair(right = pair.left, left = pair.right)

function main() -> int:
    let original = Pair(left = 1, right = 2)
    var copy = original
    copy.left = 50
    let turned = swapped(copy)
    print.value("original", original.left)
    print.value("left", turned.left)
    print.value("right", turned.right)
    print.value("direct", swapped(original).left)
    return 0
