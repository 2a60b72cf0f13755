function brew(size: int) -> void:
    let code = hash[int, int](size)
