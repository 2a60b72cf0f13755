function brew(size: int?) -> void:
    let _: int = size else:
        return
