function main() -> int:
    return 7