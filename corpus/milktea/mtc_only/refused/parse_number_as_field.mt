struct Cup:
    1: int
