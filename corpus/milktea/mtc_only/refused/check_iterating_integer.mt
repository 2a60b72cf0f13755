function brew() -> void:
    for sip in 3:
        pass
