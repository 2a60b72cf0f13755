function brew(size: int, size: int) -> void:
    pass
