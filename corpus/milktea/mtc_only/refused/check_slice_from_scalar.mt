function brew(sizes: span[int]) -> void:
    sizes[0..2] = 1
