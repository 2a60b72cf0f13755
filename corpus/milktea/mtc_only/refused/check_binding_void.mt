function brew() -> void:
    let nothing = brew()
