function main() -> int:
    var wide: long = 5
    wide *= 2
    let narrow: int = wide
    return narrow
