function same[T](value: T) -> T:
    return value

function brew(size: ref[int]) -> void:
    same[ref[int]](size)
