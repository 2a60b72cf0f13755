function main() -> int:
    let count = 1
    let count = 2
    return count
