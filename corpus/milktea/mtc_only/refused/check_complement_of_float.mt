function brew() -> void:
    let bits = ~1.5
