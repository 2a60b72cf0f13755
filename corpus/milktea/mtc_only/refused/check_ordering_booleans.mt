function brew() -> void:
    let before = false < true
