function brew() -> void:
    inline for member in members_of():
        pass
