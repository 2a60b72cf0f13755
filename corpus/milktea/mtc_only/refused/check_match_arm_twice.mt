variant Order:
    cup(size: int, sugar: int)
    nothing

function brew(order: Order) -> void:
    match order:
        Order.nothing:
            pass
        Order.nothing:
            pass
