function brew() -> void:
    for level in 0.0..1.0:
        pass
