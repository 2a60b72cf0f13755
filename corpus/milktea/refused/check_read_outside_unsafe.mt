function first(items: ptr[int]) -> int:
    return read(items)

function main() -> int:
    return 0
