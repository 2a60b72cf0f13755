struct Cup:
    size: int

function brew() -> void:
    let offset = offset_of(Cup, milk)
