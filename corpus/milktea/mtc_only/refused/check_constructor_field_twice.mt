struct Cup:
    size: int

function brew() -> void:
    let cup = Cup(size = 1, size = 2)
