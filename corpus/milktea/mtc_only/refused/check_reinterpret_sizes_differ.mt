function brew(size: int) -> void:
    let wide = unsafe: reinterpret[long](size)
