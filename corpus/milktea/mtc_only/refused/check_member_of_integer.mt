function brew(size: int) -> void:
    let part = size.low
