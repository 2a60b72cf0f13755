function brew(size: Result[int, str]) -> int:
    return size?
