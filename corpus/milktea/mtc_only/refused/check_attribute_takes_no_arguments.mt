@[packed(1)]
struct Cup:
    size: int
