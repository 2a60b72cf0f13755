import core.lib.print
import core.lib.stack

function main() -> int:
    var squares = stack.create()
    for side in 0..100:
        stack.push(squares, side * side)
    print.natural("capacity", ulong<-squares.capacity)
    print.value("top", stack.pop(squares))
    var total = 0
    while squares.count > 0:
        total += stack.pop(squares)
    print.value("rest", total)
    return 0
