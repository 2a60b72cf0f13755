function main() -> int:
    return (1 + )
