function brew(size: int) -> void:
    match size:
        "tea":
            pass
        _:
            pass
