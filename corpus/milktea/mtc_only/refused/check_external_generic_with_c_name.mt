external

struct Box[T] = c"box":
    item: T
