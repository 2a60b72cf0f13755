struct Cup:
    size: int

function brew() -> void:
    inline for field in fields_of(Cup, Cup):
        pass
