function main() -> int:
    defer:
        return 1
    return 0
