struct Cup:
    size: int
    marks: array[int, 2]

variant Order:
    cup(size: int)
    nothing

function next() -> int:
    return 1

function ignore(cup: Cup, sizes: span[int], order: Order, place: ptr[Cup], spare: int?) -> void:
    let plain = cup.size + 1
    let called = next()
    let picked = if plain > 0: -1 else: int<-sizes.len
    let indexed = sizes[0]
    let built = Cup(size = next())
    let marks = cup.marks
    let address = const_ptr_of(cup)
    let bits = unsafe: reinterpret[uint](place.size)
    let _ = next()
    let _ = spare else:
        return
    let (_, kept) = (next(), 2)
    var later: int
    later = 3
    for step in 0..2:
        pass
    for size in sizes:
        pass
    match order:
        Order.cup as unused:
            pass
        Order.nothing:
            return
    match order:
        Order.cup(size):
            pass
        _:
            pass
