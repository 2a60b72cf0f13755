function brew() -> void:
    get(array[int, 1](1), 0)
