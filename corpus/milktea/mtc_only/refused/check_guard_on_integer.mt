function brew() -> void:
    let size = 1 else:
        return
