function brew() -> void:
    fatal()
