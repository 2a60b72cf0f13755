struct Cup:
    size: int

extending Cup:
    1
