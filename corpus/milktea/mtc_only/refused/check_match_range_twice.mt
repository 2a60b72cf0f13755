function brew(size: int) -> void:
    match size:
        1..4:
            pass
        1..4:
            pass
        _:
            pass
