function same[T](value: T) -> T:
    return other
