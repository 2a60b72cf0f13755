variant Order:
    cup(size: int, size: int)
