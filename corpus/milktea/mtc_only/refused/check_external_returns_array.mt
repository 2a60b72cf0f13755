external function sizes() -> array[int, 2]
