struct Cup:
    size: int
    sugar: int

async function pour(amount: int) -> int:
    return amount + 1

async function make() -> Cup:
    return Cup(size = await pour(1), sugar = 2)

function add(left: int, right: int) -> int:
    return left + right

async function mix(cups: span[int]) -> long:
    var cup = await make()
    var sizes = array[int, 2](await pour(0), 1)
    sizes[await pour(0)] = -(await pour(1))
    cup.size = (await make()).sugar + sizes[await pour(-1)]
    cups[0] += add(await pour(2), right = await pour(3))
    let label = f"size #{await pour(4)}"
    let kind = match await pour(5):
        1: 10
        _: await pour(6)
    let is_full = not (await pour(7) > 3) or label.len > 2
    let offset = proc(amount: int) -> int: amount + kind
    let pending = pour(offset(1))
    if is_full:
        return long<-(await pending)
    return 0
