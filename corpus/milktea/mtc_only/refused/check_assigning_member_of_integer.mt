function brew() -> void:
    var total = 0
    total.size = 1
