function brew(size: int) -> void:
    size + 1 = 2
