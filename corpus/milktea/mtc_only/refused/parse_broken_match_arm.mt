function brew() -> void:
    match 1:
        1 +:
            pass
        _:
            pass
