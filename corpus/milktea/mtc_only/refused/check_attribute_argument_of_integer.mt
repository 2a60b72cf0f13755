function brew(size: int) -> int:
    return attribute_arg[int](size, symbol)
