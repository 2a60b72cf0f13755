function brew() -> void:
    inline if 1:
        pass
