function main() -> int:
    let items = array[int, 2](1, 2)
    return items[2]
