event poured[2](int)

function add(left: int, right: int) -> int:
    return left + right

function brew() -> void:
    poured.subscribe(add)
