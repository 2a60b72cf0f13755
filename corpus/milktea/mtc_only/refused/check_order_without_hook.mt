struct Cup:
    size: int

function brew(cup: Cup) -> void:
    let rank = order[Cup](cup, cup)
