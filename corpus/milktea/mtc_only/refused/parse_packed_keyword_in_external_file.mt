external

packed struct Cup:
    size: int
