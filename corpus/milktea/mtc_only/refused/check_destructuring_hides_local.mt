struct Cup:
    size: int

function brew(cup: Cup) -> void:
    let size = 1
    let Cup(size) = cup
