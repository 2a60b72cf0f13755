const SIZES: array[int, 1] = array[int, 1](1)

var size: int = SIZES[0]
