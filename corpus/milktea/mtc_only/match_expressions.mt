enum Heat:
    low
    warm
    high

variant Order:
    cup(size: int, sugar: int)
    pot(cups: int)
    nothing

function by_variant(order: Order) -> int:
    let size = match order:
        Order.cup as cup: cup.size
        Order.pot as pot: pot.cups * 2
        Order.nothing: 0
    return size + int<-(order is Order.pot)

function by_value(heat: Heat, code: int, word: str, place: ptr[int]) -> long:
    let wide: long = 5
    let warmth = match heat:
        Heat.low | Heat.warm: code
        Heat.high: wide
    let band = match code:
        0..9: 1
        'a': 2
        _: 3
    let length = match word:
        "tea" | "cha": 3
        _: 0
    let corner = match (code, word):
        (0, "origin"): 1
        (_, "edge"): 2
        _: 0
    let found: ptr[int]? = match code:
        0: null
        _: place
    return warmth + band + length + corner + int<-(found != null)
