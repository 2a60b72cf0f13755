function brew() -> void:
    let text = f"#{1.5:x}"
