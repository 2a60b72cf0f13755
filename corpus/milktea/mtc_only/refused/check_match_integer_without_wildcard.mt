function brew(code: int) -> void:
    match code:
        0:
            pass
