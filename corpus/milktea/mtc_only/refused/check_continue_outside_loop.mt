function brew() -> void:
    continue
