@[]
struct Cup:
    size: int
