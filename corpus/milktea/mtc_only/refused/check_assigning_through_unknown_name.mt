function brew() -> void:
    cup.size = 1
