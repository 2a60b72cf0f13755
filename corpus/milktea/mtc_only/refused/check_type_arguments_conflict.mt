function both[T](left: T, right: T) -> void:
    pass

function brew() -> void:
    both(1, "two")
