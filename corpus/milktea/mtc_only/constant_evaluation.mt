struct Size:
    width: int
    height: int

enum Level: ubyte
    low = 1
    high = 1 << 3

const function clamp(value: int, limit: int) -> int:
    if value < 0:
        return 0
    else if value >= limit:
        return limit
    else:
        return value

const function factorial(count: int) -> int:
    return if count <= 1: 1 else: count * factorial(count - 1)

const STEPS: array[int, 3] = array[int, 3](1, 2, 3)
const PAGE: Size = Size(width = clamp(90, 80), height = clamp(-1, 25) + clamp(3, 25))
const TOTAL -> int:
    var total: int = 1
    for step in STEPS:
        if step != 2:
            total = total + step
    for index in 0..4:
        total = total * 2 + index
    return total

const BITS: int = (12 & 10 | 1) ^ (~2 << 2 >> 1) + 17 % 5 - 9 / 2
const RATIO: double = -(1.5 * 4.0 - 1.0) / 2.0 + 0.25
const HOLDS: bool = not (1 > 2) and (2 >= 2 or 1 != 1) and 1 < 2 and 2 <= 2 and Level.high > Level.low
const SAME: bool = "tea" == "tea"
const AREA: int = PAGE.width * PAGE.height + STEPS[1] + factorial(4)

function report() -> int:
    var cells: array[int, TOTAL]
    inline if HOLDS and BITS != 0:
        cells[0] = factorial(3)
    return AREA + cells[0] + int<-RATIO + int<-SAME
