import core.lib.libc
import core.lib.print

function countdown(left: int) -> void:
    print.value("left", left)
    if left == 0:
        libc.exit(3)
    countdown(left - 1)

function main() -> int:
    countdown(2)
    print.line("never printed")
    return 0
