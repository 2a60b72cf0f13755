packed struct Cup:
    size: int
