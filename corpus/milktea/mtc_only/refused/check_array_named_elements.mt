function brew() -> void:
    let sizes = array[int, 2](first = 1)
