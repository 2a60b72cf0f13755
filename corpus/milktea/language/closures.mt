import core.lib.print

type Step = fn(amount: int) -> int

function doubled(amount: int) -> int:
    return amount * 2

function twice(step: proc(amount: int) -> int, start: int) -> int:
    return step(step(start))

function main() -> int:
    let offset = 7
    let shift = proc(amount: int) -> int: amount + offset
    let announce = proc(amount: int) -> void:
        print.value("result", amount)
    let plain: Step = doubled
    announce(twice(shift, plain(3)))
    return 0
