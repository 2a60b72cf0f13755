function brew() -> void:
    ref_of()
