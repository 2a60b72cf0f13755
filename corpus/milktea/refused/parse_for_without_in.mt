function main() -> int:
    for index 0..3:
        return index
    return 0
