struct Cup:
    size: int

function brew() -> void:
    let handle = field_of(Cup, 1)
