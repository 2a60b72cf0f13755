function main() -> int:
    let letter = 'a
    return 0
