function main() -> int:
    return true
