struct Cup:
    size: int

struct Cup:
    size: int
