function brew() -> void:
    let sizes = array[int](1)
