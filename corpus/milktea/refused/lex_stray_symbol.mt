function main() -> int:
    return 4 $ 2
