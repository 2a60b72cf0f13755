struct Pair[T, T]:
    item: T
