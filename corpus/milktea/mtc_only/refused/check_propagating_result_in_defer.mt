function brew(size: Result[int, str]) -> Result[int, str]:
    defer: size?
    return size
