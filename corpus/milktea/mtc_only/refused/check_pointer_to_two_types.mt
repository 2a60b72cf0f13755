type Place = ptr[int, int]
