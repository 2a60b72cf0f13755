function brew() -> void:
    emit const SIZE: int = 1
