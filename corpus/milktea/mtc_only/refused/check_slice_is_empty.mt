function brew(sizes: span[int]) -> void:
    sizes[2..2] = (1, 2)
