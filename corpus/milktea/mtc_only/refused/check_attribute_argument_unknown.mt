attribute[struct] unit(symbol: str)

@[unit(name = "ml")]
struct Cup:
    size: int
