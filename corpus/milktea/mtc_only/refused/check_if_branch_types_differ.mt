function brew(hot: bool) -> void:
    let size = if hot: 1 else: "none"
