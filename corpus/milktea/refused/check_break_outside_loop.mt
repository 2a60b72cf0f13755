function main() -> int:
    break
    return 0
