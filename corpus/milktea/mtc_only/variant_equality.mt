enum Heat:
    low
    high

variant Size:
    small
    exact(volume: float)

variant Order:
    cup(size: Size, heat: Heat, name: str, table: ptr[int]?)
    pot(cups: int, spare: int?)
    nothing

function is_repeat(last: Order, order: Order, count: Option[int]) -> bool:
    return last == order and order != Order.nothing and count != Option[int].none
