function integer[N: int]() -> type:
    if N == 8:
        return byte
    else if N == 16:
        return short
    else:
        return long

const NARROW: type = integer[8]
const WIDE: type = integer[64]()

function width[T]() -> int:
    inline if T == int:
        return 4
    else if T == bool:
        return 1
    else:
        return 0

function widths() -> int:
    return width[int]() + width[bool]() + width[str]()
