function sum(sizes: span[int]) -> void:
    pass

function brew() -> void:
    sum(array[int, 1](1))
