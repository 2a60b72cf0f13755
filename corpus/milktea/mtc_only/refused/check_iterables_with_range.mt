function brew(sizes: span[int]) -> void:
    for index, size in 0..2, sizes: pass
