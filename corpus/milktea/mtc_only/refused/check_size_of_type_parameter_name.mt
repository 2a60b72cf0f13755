function brew() -> void:
    let size = size_of(Absent)
