function brew() -> void:
    var size = 1
    size += "one"
