function same[T](value: T) -> T:
    return value

function brew() -> void:
    same[int, int](1)
