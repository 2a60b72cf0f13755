struct Cup:
    volume: int
    volume: long

function main() -> int:
    return 0
