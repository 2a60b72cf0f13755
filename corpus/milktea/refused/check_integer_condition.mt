function main() -> int:
    let count = 1
    if count:
        return 1
    return 0
