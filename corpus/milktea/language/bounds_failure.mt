# Builds, then aborts.
function pick(index: int) -> int:
    let items = array[int, 2](1, 2)
    return items[index]

function main() -> int:
    return pick(2)
