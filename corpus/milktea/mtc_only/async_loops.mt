async function pour(amount: int) -> int:
    return amount + 1

async function drain(cups: span[int], pots: span[int]) -> int:
    var total = 0
    var sizes = array[int, 3](1, 2, 3)
    var prices = array[int, 3](4, 5, 6)
    while total < 10:
        total += await pour(total)
        if total == 4:
            continue
        if total == 7:
            break
    while await pour(total) < 20:
        total += 1
    for index in 0..await pour(2):
        defer: total += 1
        if await pour(index) == 2:
            break
    for cup in cups:
        total += await pour(cup)
    for size in sizes:
        if size == 2:
            continue
        total += await pour(size)
    for cup, pot in cups, pots:
        total += await pour(cup * pot)
    for size, price in sizes, prices:
        total += await pour(size * price)
    return total
