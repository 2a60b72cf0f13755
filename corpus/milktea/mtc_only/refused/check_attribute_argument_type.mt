attribute[struct] unit(symbol: str)

@[unit(1)]
struct Cup:
    size: int
