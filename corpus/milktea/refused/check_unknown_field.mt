struct Cup:
    volume: int

function main() -> int:
    let cup = Cup(volume = 1)
    return cup.weight
