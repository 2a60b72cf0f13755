attribute[struct, field] unit(symbol: str, scale: int)

var scale: int = 1

@[unit("ml", scale)]
struct Cup:
    size: int
