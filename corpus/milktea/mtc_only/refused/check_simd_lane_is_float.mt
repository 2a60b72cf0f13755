function brew(lanes: simd[int, 4]) -> void:
    let other = lanes.with(1.5, 2)
