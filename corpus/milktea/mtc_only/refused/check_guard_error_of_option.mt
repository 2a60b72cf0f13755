function brew(maybe: Option[int]) -> void:
    let size = maybe else as error:
        return
