const SIZE: uint = 1

function brew() -> void:
    let below = -SIZE
