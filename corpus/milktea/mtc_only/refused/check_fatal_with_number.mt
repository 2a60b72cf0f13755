function brew() -> void:
    fatal(1)
