function brew[T implements Named and]() -> void:
    pass
