import core.lib.print

function show(a: uint, b: uint, c: uint) -> void:
    print.natural("a | b & c", a | b & c)
    print.natural("(a | b) & c", (a | b) & c)
    print.natural("a ^ b & c", a ^ b & c)
    print.natural("a | b ^ c", a | b ^ c)
    print.natural("a << 1 + 2", a << 1 + 2)
    print.natural("a & b << 1", a & b << 1)
    print.natural("a >> 1 >> 1", a >> 1 >> 1)
    print.natural("~a & b", ~a & b)
    print.truth("a << 1 > b", a << 1 > b)
    print.truth("(a & b) == c", (a & b) == c)

function main() -> int:
    show(12, 10, 6)
    return 0
