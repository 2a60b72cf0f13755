function brew(size: int) -> Option[int]:
    return Option[int].some(value = size?)
