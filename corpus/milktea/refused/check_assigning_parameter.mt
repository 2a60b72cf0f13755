function reset(count: int) -> int:
    count = 0
    return count

function main() -> int:
    return reset(1)
