function brew() -> void:
    if 1 <:
        pass
    else
        pass
