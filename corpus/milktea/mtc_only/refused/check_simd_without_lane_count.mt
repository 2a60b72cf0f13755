function brew() -> void:
    let lanes = simd[int](1, 2, 3, 4)
