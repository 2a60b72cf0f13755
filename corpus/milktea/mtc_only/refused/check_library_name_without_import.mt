function brew() -> void:
    let items = Vec
