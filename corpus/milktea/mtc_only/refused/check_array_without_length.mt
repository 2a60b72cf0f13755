var sizes: array[int]
