function both[T, T](left: T) -> void:
    pass
