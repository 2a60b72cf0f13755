function brew(size: ref[int]) -> void:
    let pair = (size, 1)
