function brew(size: int) -> void:
    let found = get(size, 0)
