struct Cup:
    size: int

function brew(cup: ref[Cup]) -> void:
    cup.sugar = 1
