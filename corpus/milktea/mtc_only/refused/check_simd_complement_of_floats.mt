function brew(lanes: simd[float, 4]) -> void:
    let flipped = ~lanes
