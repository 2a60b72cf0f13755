struct Cup:
    size: int

function find(size: int) -> Cup?:
    if size > 0:
        return Cup(size = size)
    return null

function halve(size: int) -> Option[int]:
    return if size % 2 == 0: Option[int].some(value = size / 2) else: Option[int].none

function quarter(size: int) -> Option[int]:
    halve(size)?
    return Option[int].some(value = halve(halve(size)?)? + 0)

function narrow(place: ptr[int]?, other: ptr[int], count: int?) -> int:
    var cup = find(2)
    var total = 0
    if cup != null and count != null:
        total = cup.size + count
    cup = null
    let either = if total > 1: other else: null
    let chosen = if total > 2: place else: other
    while total < 3:
        if either != null and chosen != null:
            total += unsafe: read(either) + read(chosen)
        total += 1
    if not (place != null):
        fatal("no place")
    var half = halve(total) else:
        fatal(c"odd")
    half += unsafe: read(place)
    return half
