@[packed, packed]
struct Cup:
    size: int
