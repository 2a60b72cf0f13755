struct Cup:
    size: int

function brew() -> void:
    let handle = attribute_of(Cup)
