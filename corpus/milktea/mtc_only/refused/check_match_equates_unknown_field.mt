variant Order:
    cup(size: int, sugar: int)
    nothing

function brew(order: Order) -> void:
    match order:
        Order.cup(milk = 1):
            pass
