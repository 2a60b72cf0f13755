enum Heat:
    low
    high

struct Cup:
    size: int
    name: str

variant Note:
    text(words: str)
    silent

variant Order:
    plain(size: int, heat: Heat, is_sweet: bool)
    named(name: str, note: Note)
    pointed(place: ptr[int], spare: ptr[int]?, label: cstr)
    measured(weight: float, extra: int?)
    served(cup: Cup)
    nothing

function compare(left: Order, right: Order, first: Option[str], second: Option[str]) -> bool:
    return left == right or left != Order.nothing and first == second
