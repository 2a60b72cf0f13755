struct Cup:
    size: int

function brew(cup: Cup) -> void:
    let same = cup == cup
