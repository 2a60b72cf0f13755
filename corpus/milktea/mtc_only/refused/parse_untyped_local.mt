function brew() -> void:
    var count
