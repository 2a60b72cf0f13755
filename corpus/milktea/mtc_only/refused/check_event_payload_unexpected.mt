event closed[1]

function brew() -> void:
    closed.emit(1)
