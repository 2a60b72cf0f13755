struct Crate[T]:
    item: T

function double_it(amount: int) -> int:
    return amount * 2

async function crate() -> Crate[int]:
    return Crate[int](item = 1)

async function maybe(place: ptr[int]) -> ptr[int]?:
    return place

async function view(sizes: span[int]) -> span[int]:
    return sizes

async function doubler() -> fn(amount: int) -> int:
    return double_it

async function gather_all(place: ptr[int], sizes: span[int], is_on: bool) -> int:
    let first = await crate()
    let second = if is_on: await maybe(place) else: null
    let third = if is_on: await view(sizes) else: sizes
    let fourth = if is_on: await doubler() else: await doubler()
    if second == null:
        return 0
    return fourth(first.item + third[0])
