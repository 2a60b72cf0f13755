function brew(sizes: span[int]) -> void:
    get(sizes)
