struct Cup:
    size: int

function brew(cup: Cup) -> void:
    let same = equal[Cup](cup, cup)
