import core.lib.print
import language.lib.even

function main() -> int:
    print.truth("ten is even", even.holds(10))
    print.truth("seven is even", even.holds(7))
    return 0
