function twice(amount: int) -> int:
    return amount * 2

function main() -> int:
    defer twice(1)
    return 0
