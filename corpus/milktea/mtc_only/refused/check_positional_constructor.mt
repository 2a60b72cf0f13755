struct Cup:
    size: int

function brew() -> void:
    let cup = Cup(1)
