function brew(size: int) -> void:
    match (1, 2):
        (1, size + 1):
            pass
        _:
            pass
