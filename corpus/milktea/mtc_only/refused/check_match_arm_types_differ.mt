function brew(code: int) -> void:
    let size = match code:
        0: 1
        _: "none"
