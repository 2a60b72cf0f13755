function brew(size: int) -> void:
    let wide = long < -size
    let other = ptr[int] <- size
