function brew(ratio: float) -> void:
    let rest = ratio % 2.0
