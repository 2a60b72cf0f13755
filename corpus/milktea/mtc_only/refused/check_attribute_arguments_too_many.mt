attribute[struct, field] unit(symbol: str, scale: int)

@[unit(symbol = "ml", 1, 2)]
struct Cup:
    size: int
