function main() -> int:
    let name = "oolong
    return 0
