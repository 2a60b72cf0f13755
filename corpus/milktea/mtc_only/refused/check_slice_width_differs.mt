function brew(sizes: span[int]) -> void:
    sizes[0..3] = (1, 2)
