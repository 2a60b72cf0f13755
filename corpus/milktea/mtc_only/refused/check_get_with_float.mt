function brew(sizes: span[int]) -> void:
    get(sizes, 1.5)
