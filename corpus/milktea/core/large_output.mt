# Prints more than a pipe or a small buffer holds.
import core.lib.print

function main() -> int:
    for number in 0..12000:
        print.value("square", number * number)
    return 0
