import core.lib.print

function compare(left: int, right: int) -> void:
    print.truth("<", left < right)
    print.truth("<=", left <= right)
    print.truth(">", left > right)
    print.truth(">=", left >= right)
    print.truth("==", left == right)
    print.truth("!=", left != right)

function above(left: uint, right: uint) -> bool:
    return left > right

function main() -> int:
    compare(-1, 1)
    compare(2, 2)
    compare(3, -3)
    print.truth("unsigned", above(4000000000, 1))
    return 0
