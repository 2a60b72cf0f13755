function brew(ratio: float) -> int:
    return match ratio:
        _: 1
