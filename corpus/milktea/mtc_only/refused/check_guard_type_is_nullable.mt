function brew(maybe: int?) -> void:
    let size: int? = maybe else:
        return
