var sizes: array[int, int]
