function double_of[T](value: T) -> T:
    return value * 2

function brew() -> void:
    double_of("tea")
