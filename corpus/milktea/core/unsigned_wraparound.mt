import core.lib.print

function main() -> int:
    var counter: uint = 4294967295
    counter += 2
    print.natural("past the top", counter)
    counter -= 5
    print.natural("past the bottom", counter)
    counter *= 3
    print.natural("product", counter)
    var wide: ulong = 0
    wide -= 1
    print.natural("wide", wide)
    return 0
