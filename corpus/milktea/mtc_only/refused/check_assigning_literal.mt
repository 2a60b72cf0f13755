function brew() -> void:
    1 = 2
