@[align(3)]
struct Cup:
    size: int
