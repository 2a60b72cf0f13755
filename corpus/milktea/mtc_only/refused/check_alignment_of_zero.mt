@[align(0)]
struct Cup:
    size: int
