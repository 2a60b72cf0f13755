struct Size:
    width: int
    height: int

enum Level: ubyte
    low = 1
    high = 1 + 3

const BASE: Size = Size(width = 3, height = 4)
const STEPS: array[int, 4] = array[int, 4](1, 2, 4, 8)

const function area(size: Size) -> int:
    return size.width * size.height

const function grade(score: int) -> int:
    if score >= 90:
        return 3
    else if score > 50 and score != 60:
        return 2
    else if score <= 0 or not (score < 10):
        return 1
    else:
        return 0

const TOTAL -> int:
    var total = 0
    for step in STEPS:
        total = total + step
    for step in array[int, 2](5, 6):
        if step == 6:
            return total * step
    return total

const SQUARE -> Size:
    let side = 2 * 3
    return Size(width = side, height = side + 1)

const TABLE -> array[int, 5]:
    return array[int, 5](grade(90), grade(60), grade(51), grade(0), grade(9))

const BITS: int = (0xf0 | 3) ^ (0x3c & ~4) + (1 << 4) - (64 >> 2) % 5
const RATIO: double = 1.0 / 4.0 - 0.5 * -3.0
const IS_ORDERED: bool = (1 < 1) or (2 <= 2 and 3 >= 3 and not (4 > 4))

static_assert(TOTAL == 90, "fifteen, six times")
static_assert(IS_ORDERED, "each bound holds")
static_assert(offset_of(Size, height) == 4, "the second field")

function read_all() -> double:
    var sized: array[int, 4]
    sized[0] = SQUARE.height + TABLE[2] + area(BASE) + BITS + BASE.width + int<-Level.high
    return double<-sized[0] * RATIO
