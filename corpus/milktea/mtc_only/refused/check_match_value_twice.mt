function brew(code: int) -> void:
    match code:
        1 | 1:
            pass
        _:
            pass
