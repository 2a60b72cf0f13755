function brew(volume: int) -> void:
    let copy = volme
