function brew() -> void:
    zero[void]
