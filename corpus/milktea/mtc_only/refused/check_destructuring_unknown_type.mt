function brew(size: int) -> void:
    let Glass(volume) = size
