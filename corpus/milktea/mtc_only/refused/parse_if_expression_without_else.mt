function brew() -> void:
    let size = if true: 1
