function brew(size: int) -> void:
    size()
