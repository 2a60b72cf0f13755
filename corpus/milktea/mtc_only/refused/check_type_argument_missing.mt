struct Box[T]:
    item: T

function brew() -> void:
    let box = Box(item = 1)
