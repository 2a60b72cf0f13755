# The break leaves the loop, although a C switch would take it for its own.
import core.lib.print

enum Order: int
    advance = 0
    halt = 1

function order_at(position: int) -> Order:
    return if position == 3: Order.halt else: Order.advance

function main() -> int:
    var position = 0
    while position < 10:
        match order_at(position):
            Order.advance:
                print.value("at", position)
            Order.halt:
                break
        position += 1
    print.value("stopped", position)
    return 0
