function brew() -> void:
    let size = default[4]
