external function fill(sizes: array[int, 2]) -> void
