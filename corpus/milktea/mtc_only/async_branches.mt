enum Heat:
    low
    high

variant Order:
    cup(size: int, sugar: int)
    nothing

async function pour(amount: int) -> int:
    return amount + 1

async function is_ready() -> bool:
    return true

async function take() -> Order:
    return Order.cup(size = 2, sugar = 1)

async function choose(amount: int, heat: Heat) -> int:
    var total = 0
    if await is_ready():
        total = await pour(1)
    else if amount > 2 and await is_ready():
        total += await pour(2)
    else if amount < 0 or await is_ready():
        await pour(3)
    else:
        return await pour(4)
    match heat:
        Heat.low:
            total += await pour(5)
        Heat.high:
            total = 0
    match await take():
        Order.cup as cup:
            total += await pour(cup.size)
        Order.nothing:
            pass
    match await pour(total):
        1:
            total = await pour(6)
        _:
            total -= 1
    unsafe:
        total += await pour(7)
    return if total > 3: await pour(total) else: await pour(0)
