struct Cup:
    size: int

function brew() -> void:
    Cup(size = 1).size = 2
