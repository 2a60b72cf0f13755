function brew() -> void:
    let size = zero[int](1)
