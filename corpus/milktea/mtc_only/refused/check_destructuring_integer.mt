function brew() -> void:
    let (left, right) = 1
