function brew() -> void:
    let whole = (int) ratio
