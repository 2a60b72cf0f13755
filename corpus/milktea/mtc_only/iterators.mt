struct Countdown:
    left: int

struct Cursor:
    items: span[int]
    index: ptr_uint

struct Shelf:
    items: span[int]

extending Countdown:
    function iter() -> Countdown:
        return this

    editable function next() -> bool:
        this.left -= 1
        return this.left >= 0

    function current() -> int:
        return this.left

extending Shelf:
    function iter() -> Cursor:
        return Cursor(items = this.items, index = 0)

extending Cursor:
    editable function next() -> ptr[int]?:
        this.index += 1
        return get(this.items, this.index - 1)

function total(shelf: Shelf) -> int:
    var sum = 0
    for step in Countdown(left = 3):
        if step == 1:
            continue
        sum += step
    for item in shelf:
        if sum > 9:
            break
        sum += unsafe: read(item)
    return sum
