function brew() -> void:
    let size = null[int]
