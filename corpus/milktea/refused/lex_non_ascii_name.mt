function main() -> int:
    let thé = 1
    return 0
