# The result is taken before the deferred statement runs.
import core.lib.print

var stock: int = 10

function take(early: bool) -> int:
    defer: stock -= 1
    if early:
        return stock
    defer: stock *= 2
    return stock + 100

function main() -> int:
    print.value("early", take(true))
    print.value("stock", stock)
    print.value("late", take(false))
    print.value("stock", stock)
    return 0
