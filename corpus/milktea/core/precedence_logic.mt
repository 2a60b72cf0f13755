import core.lib.print

function show(a: bool, b: bool, c: bool) -> void:
    print.truth("a or b and c", a or b and c)
    print.truth("(a or b) and c", (a or b) and c)
    print.truth("not a and b", not a and b)
    print.truth("not (a and b)", not (a and b))
    print.truth("not a == c", not a == c)

function main() -> int:
    for bits in 0..8:
        show((bits & 4) != 0, (bits & 2) != 0, (bits & 1) != 0)
    return 0
