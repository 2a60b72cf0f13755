function main() -> int:
    let total = 1
    + 2
    return total
