function price(size: int, sugar: int = 1) -> int:
    return size + sugar

function brew() -> void:
    price()
