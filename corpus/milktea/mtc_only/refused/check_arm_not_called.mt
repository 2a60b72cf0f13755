variant Order:
    cup(size: int, sugar: int)
    nothing

function brew() -> void:
    let order = Order.cup
