function add(left: int, right: int) -> int:
    return left + right

function brew() -> void:
    add(1, 2) = 3
