function brew(size: int = 1, sugar: int) -> void:
    pass
