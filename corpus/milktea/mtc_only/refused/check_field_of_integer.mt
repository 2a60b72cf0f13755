function brew() -> void:
    let handle = field_of(int, size)
