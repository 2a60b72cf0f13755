import core.lib.print

function sign(amount: int) -> int:
    return if amount < 0: -1 else: if amount == 0: 0 else: 1

function loud(amount: int) -> int:
    print.value("evaluated", amount)
    return amount

function main() -> int:
    for amount in -1..2:
        print.value("sign", sign(amount * 9))
    let chosen = if sign(4) > 0: loud(1) else: loud(2)
    print.value("sum", 10 * (if chosen == 1: 2 else: 3) + 1)
    return 0
