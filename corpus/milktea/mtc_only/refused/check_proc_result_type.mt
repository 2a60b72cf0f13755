function brew() -> void:
    let size = proc() -> int: "tea"
