function brew() -> void:
    var total = 0
    totl = 1
