function add(left: int, right: int) -> int:
    return left + right

function brew() -> void:
    add(left = 1, other = 2)
