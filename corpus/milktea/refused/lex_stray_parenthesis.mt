function main() -> int:
    return 1 + 2)
