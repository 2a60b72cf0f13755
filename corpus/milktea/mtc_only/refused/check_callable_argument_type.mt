function brew(step: fn(size: int) -> int, wide: long):
    step(wide)
