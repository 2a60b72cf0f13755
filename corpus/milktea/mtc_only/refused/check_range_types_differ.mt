function brew(start: int, stop: long) -> void:
    for index in start..stop: pass
