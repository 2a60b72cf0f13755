function brew() -> void:
    unsafe: let size = 1
