function brew(sizes: span[int]) -> void:
    let size = sizes[1.0]
