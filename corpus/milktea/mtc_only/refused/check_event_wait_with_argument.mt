event closed[1]

function brew() -> void:
    let next = closed.wait(1)
