function brew(size: int) -> void:
    match size:
        1..size:
            pass
        _:
            pass
