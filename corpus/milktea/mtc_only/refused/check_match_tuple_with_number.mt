function brew() -> void:
    match (1, 2):
        1:
            pass
        _:
            pass
