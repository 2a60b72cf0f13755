function brew(size: int) -> void:
    gather size
