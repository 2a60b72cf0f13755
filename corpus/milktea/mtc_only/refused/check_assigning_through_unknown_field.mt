struct Cup:
    size: int

function brew(cup: ref[Cup]) -> void:
    cup.lid.size = 1
