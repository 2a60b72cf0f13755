function brew() -> void:
    match 1
        _:
            pass
