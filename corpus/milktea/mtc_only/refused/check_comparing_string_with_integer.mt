function brew() -> void:
    let same = "one" == 1
