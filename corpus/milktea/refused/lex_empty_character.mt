function main() -> int:
    let letter = ''
    return 0
