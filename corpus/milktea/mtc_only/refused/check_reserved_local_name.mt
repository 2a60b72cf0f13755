function brew() -> void:
    let int = 1
