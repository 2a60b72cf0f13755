function brew() -> void:
    var size = 1
    size <<= 1.5
