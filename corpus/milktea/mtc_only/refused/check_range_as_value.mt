function brew() -> void:
    let sizes = 0..3
