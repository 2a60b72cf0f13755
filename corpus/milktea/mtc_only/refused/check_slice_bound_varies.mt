function brew(sizes: span[int], end: int) -> void:
    sizes[0..end] = (1, 2)
