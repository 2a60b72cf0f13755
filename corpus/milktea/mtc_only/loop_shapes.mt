# Each loop and switch here can be written more simply in C.
enum Heat:
    low
    high

function is_even(count: int) -> bool:
    return count % 2 == 0

function shapes(limit: int, heat: Heat, word: str) -> int:
    var count = 0
    while true:
        if count >= limit:
            break
        count += 1
    while true:
        if not is_even(count):
            break
        count += 3
    while f"#{count}".len < 3:
        count *= 2
    while count < 99:
        match heat:
            Heat.low:
                if count == 4:
                    break
                else:
                    continue
            Heat.high:
                count += 2
    if 1 < 2 and not false:
        count += 1
    if 2 == 3 or false:
        count = 0
    if word == "tea" and f"#{count}" != word:
        count -= 1
    else if f"#{limit}" == word:
        return 0
    if heat is Heat.low: return 1 else if count > 5: return 2 else: count = 3
    for index in 0..limit: count += index
    return count
