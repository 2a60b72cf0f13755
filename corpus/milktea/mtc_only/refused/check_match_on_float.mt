function brew(ratio: float) -> void:
    match ratio:
        _:
            pass
