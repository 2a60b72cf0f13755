function brew(size: ref[int]?) -> void:
    pass
