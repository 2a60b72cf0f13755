function main() -> int:
    let count = 1
    count = 2
    return count
