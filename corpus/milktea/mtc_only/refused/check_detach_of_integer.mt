function brew() -> void:
    let job = detach 1
