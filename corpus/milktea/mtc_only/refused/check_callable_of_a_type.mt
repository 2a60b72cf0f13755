struct Cup:
    size: int

function brew() -> void:
    let handle = callable_of(Cup)
