function brew(steps: span[proc() -> int]) -> void:
    pass
