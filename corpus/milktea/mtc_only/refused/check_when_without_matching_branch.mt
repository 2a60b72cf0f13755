const LEVEL: int = 2

function brew() -> void:
    when LEVEL:
        1:
            pass
