function brew() -> void:
    ptr_of()
