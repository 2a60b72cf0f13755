enum Heat:
    low
    high

function brew() -> void:
    inline for field in fields_of(Heat):
        pass
