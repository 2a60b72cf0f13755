function main() -> int:
    var count = 3
    while count:
        count -= 1
    return count
