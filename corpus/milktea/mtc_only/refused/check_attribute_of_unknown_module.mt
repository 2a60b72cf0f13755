@[absent.unit]
struct Glass:
    size: int
