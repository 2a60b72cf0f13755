function brew() -> void:
    read()
