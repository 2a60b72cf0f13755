function settle(place: ptr[int]?, other: ptr[int]?, limit: int) -> int:
    var total = 0
    var is_done = false
    var step = 2
    step += 3
    step *= 2
    step -= 1
    if step == 9 and not is_done:
        total = 1
    var current = place
    if current == null or other == null:
        return 0
    unsafe:
        total += read(current) + read(other)
    if not (place == null) and limit > 0:
        total += unsafe: read(place)
    else if limit < 0:
        total -= 1
    while true:
        if total > limit:
            break
        total += 1
        continue
    for index in 0..limit:
        is_done = true
        return index
    match limit:
        0:
            fatal("no limit")
        1 | 2:
            return 1
        _:
            if is_done: return 2 else: return total

function never_ends(limit: int) -> int:
    var count = 0
    while true:
        count += 1
        if count > limit:
            return count
