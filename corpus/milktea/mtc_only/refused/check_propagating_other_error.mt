function brew(size: Result[int, str]) -> Result[int, bool]:
    return Result[int, bool].success(value = size?)
