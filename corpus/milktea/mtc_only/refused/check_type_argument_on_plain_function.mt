function add(left: int, right: int) -> int:
    return left + right

function brew() -> void:
    add[int](1, 2)
