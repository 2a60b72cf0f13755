function brew() -> void:
    while 1 <:
        pass
