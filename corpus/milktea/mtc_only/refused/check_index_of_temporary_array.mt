function brew() -> void:
    let size = array[int, 2](1, 2)[0]
