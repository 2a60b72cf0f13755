import core.lib.print

function show(a: int, b: int, c: int) -> void:
    print.value("a + b * c", a + b * c)
    print.value("(a + b) * c", (a + b) * c)
    print.value("a - b - c", a - b - c)
    print.value("a - (b - c)", a - (b - c))
    print.value("a / b / c", a / b / c)
    print.value("a / b * c", a / b * c)
    print.value("a * (b / c)", a * (b / c))
    print.value("a + b % c", a + b % c)
    print.value("-a + b", -a + b)
    print.value("-(a + b)", -(a + b))
    print.value("a - -b", a - -b)

function main() -> int:
    show(100, 7, 3)
    return 0
