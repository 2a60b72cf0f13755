function brew() -> void:
    var ratio = 1.5
    ratio %= 2.0
