function brew(ratio: float) -> void:
    let bits = ratio << 1
