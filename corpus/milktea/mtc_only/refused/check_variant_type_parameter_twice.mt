variant Either[T, T]:
    left(item: T)
