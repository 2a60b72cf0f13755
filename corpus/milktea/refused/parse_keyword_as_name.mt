function main() -> int:
    let while = 1
    return 0
