struct Cup:
    size: int

function brew() -> void:
    inline for member in members_of(Cup):
        pass
