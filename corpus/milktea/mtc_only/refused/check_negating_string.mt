function brew() -> void:
    let text = -"tea"
