function brew() -> void:
    let lanes = simd[int, 4](1, 2)
