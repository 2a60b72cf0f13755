struct Cup:
    size: int

extending Cup:
    mutable function fill() -> void:
        pass
