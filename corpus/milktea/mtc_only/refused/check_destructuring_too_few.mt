function brew() -> void:
    let (left, right) = (1, 2, 3)
