function main() -> int:
    let count = 1
    return count[0]
