struct Cup:
    size: int

extending Cup:
    sugar: int
