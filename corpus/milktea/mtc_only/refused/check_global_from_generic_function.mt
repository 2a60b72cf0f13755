function same[T](value: T) -> T:
    return value

var step: fn(value: int) -> int = same
