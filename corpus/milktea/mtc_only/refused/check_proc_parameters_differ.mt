function brew() -> void:
    let step: proc(size: int) -> int = proc() -> int: 1
