struct Cup:
    size: int

function brew(cup: Cup) -> void:
    let Cup(sugar) = cup
