function brew() -> void:
    match (1, true):
        (1, true) | (1, true):
            pass
        _:
            pass
