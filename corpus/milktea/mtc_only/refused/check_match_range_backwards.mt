function brew(code: int) -> void:
    match code:
        2..1:
            pass
        _:
            pass
