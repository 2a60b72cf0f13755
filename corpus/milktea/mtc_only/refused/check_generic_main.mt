function main[T]() -> int:
    return 0
