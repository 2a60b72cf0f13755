function price(size: int, sugar: int = 1) -> int:
    return size + sugar

function brew() -> void:
    price(1, 2, 3)
