event closed[1]

function brew() -> void:
    closed.unsubscribe()
