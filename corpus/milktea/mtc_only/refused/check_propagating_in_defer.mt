function brew(size: Option[int]) -> Option[int]:
    defer: size?
    return size
