function brew() -> void:
    let handle = callable_of()
