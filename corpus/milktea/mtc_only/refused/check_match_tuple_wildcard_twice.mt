function brew() -> void:
    match (1, 2):
        _:
            pass
        _:
            pass
