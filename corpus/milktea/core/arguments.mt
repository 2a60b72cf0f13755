# The first argument is the path of the binary, which varies, so it is not printed.
import core.lib.print

function main(arguments: span[str]) -> int:
    print.natural("arguments", ulong<-arguments.len)
    print.truth("named", arguments[0].len > 0)
    for index in 1..arguments.len:
        print.line(arguments[index])
    return 0
