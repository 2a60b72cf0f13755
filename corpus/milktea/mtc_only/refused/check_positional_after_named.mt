function add(left: int, right: int) -> int:
    return left + right

function brew() -> void:
    add(right = 1, 2)
