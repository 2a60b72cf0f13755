struct Cup:
    size: int

function brew() -> void:
    let kind = Cup
