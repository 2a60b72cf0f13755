function twice(amount: int) -> int:
    return amount * 2

function twice(amount: int) -> int:
    return amount * 2

function main() -> int:
    return twice(1)
