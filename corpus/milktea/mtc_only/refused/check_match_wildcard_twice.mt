function brew(code: int) -> void:
    match code:
        _:
            pass
        _:
            pass
