function brew(done: Result[void, str]) -> Result[int, str]:
    let value = done?
    return Result[int, str].success(value = 1)
