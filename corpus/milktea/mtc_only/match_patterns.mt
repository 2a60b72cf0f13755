enum Heat:
    low
    high

struct Point:
    x: int
    y: int

variant Order:
    cup(size: int, heat: Heat)
    table(place: Point)
    note(text: str)

function price(order: Order, code: ubyte) -> int:
    match code:
        '0'..'9':
            return 1
        65 | 66:
            return 2
        _:
            pass
    match order:
        Order.cup(size > 3, _) as cup:
            return cup.size
        Order.cup(size <= 0, heat):
            return int<-heat
        Order.cup(heat = Heat.low):
            return 3
        Order.cup(heat = Heat.high):
            return 4
        Order.table(x, y):
            return x + y
        Order.note(text = "free"):
            return 0
        Order.note:
            return 5
    return 6
