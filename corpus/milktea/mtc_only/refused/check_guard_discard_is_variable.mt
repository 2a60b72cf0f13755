function brew(size: int?) -> void:
    var _ = size else:
        return
