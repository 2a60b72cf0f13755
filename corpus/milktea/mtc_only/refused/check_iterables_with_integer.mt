function brew(sizes: span[int]) -> void:
    for count, size in 2, sizes: pass
