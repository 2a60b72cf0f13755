function brew() -> void:
    var size: ref[int]
