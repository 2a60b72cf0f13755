function twice(amount) -> int:
    return amount * 2
