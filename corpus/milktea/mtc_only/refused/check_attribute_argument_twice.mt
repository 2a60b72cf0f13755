attribute[struct, field] unit(symbol: str, scale: int)

@[unit("ml", symbol = "l")]
struct Cup:
    size: int
