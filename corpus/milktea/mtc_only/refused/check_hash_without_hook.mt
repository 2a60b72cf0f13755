struct Cup:
    size: int

function brew(cup: Cup) -> void:
    let code = hash[Cup](cup)
