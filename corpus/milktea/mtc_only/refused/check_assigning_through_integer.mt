struct Cup:
    size: int

function brew(cup: ref[Cup]) -> void:
    cup.size.low.bit = 1
