function main() -> int:
    else:
        return 1
