struct Cup:
    size: int

function brew() -> void:
    let cup = default[Cup]
