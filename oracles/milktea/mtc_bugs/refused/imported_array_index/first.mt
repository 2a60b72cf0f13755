public var g1: array[int, 1] = array[int, 1](1)
