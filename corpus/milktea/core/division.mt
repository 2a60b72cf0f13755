# Division at run time truncates towards zero.
import core.lib.print

function divide(dividend: int, divisor: int) -> void:
    print.value("quotient", dividend / divisor)
    print.value("remainder", dividend % divisor)

function halve(amount: uint) -> uint:
    return amount / 2

function main() -> int:
    divide(7, 2)
    divide(-7, 2)
    divide(7, -2)
    divide(-7, -2)
    print.natural("unsigned", halve(4294967294))
    return 0
