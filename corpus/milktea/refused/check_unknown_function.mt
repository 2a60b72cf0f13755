function main() -> int:
    return missing(1)
