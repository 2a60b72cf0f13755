function brew() -> void:
    let (left, left) = (1, 2)
