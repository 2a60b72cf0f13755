function main() -> int:
    let letter = '\xZ1'
    return 0
