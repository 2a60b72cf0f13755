attribute[struct] unit(symbol: str)

@[unit]
struct Cup:
    size: int
