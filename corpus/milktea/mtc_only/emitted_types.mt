const function declare() -> void:
    emit const USUAL: int = 250
    emit function usual() -> int:
        return 250

const LEVEL: int = 2

function pick() -> int:
    when LEVEL:
        1:
            return missing
        2:
            return usual()
