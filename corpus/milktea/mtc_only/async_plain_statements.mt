# Statements that do not await, inside functions that do.
enum Heat:
    low
    high

variant Order:
    cup(size: int)
    nothing

async function rest() -> void:
    pass

async function tally(cups: span[int], pots: span[int], heat: Heat, order: Order, spare: ptr[int]?) -> int:
    var total = 0
    var sizes = array[int, 2](1, 2)
    await rest()
    for index in 0..4:
        let doubled = index * 2
        var scratch: array[int, 2]
        scratch[0] = doubled
        defer: total += 1
        if doubled == 2:
            continue
        else if doubled == 6:
            break
        else:
            total += scratch[0]
    for cup in cups:
        let found = spare else:
            return cup
        unsafe:
            total += read(found)
    for size in sizes:
        while total < size:
            total += 1
    for cup, pot, size in cups, pots, sizes:
        total += cup * pot + size
    while total > 100:
        static_assert(true, "always")
        total /= 2
    match heat:
        Heat.low:
            total -= 1
        _:
            pass
    match order:
        Order.cup as cup:
            total += cup.size
        Order.nothing:
            return 0
    return total
