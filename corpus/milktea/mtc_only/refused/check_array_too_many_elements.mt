function brew() -> void:
    let sizes = array[int, 2](1, 2, 3)
