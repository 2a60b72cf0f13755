function brew() -> void:
    let nothing = null
