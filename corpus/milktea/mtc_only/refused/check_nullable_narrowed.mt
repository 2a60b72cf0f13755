function brew(wide: long?) -> void:
    let size: int? = wide
