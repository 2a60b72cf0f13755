function brew() -> void:
    let size = zero[int, int]()
