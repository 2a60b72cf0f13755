struct Cup:
    volume: int

function main() -> int:
    return Cup(weight = 1).volume
