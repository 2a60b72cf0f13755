function brew(ratio: float) -> void:
    let text = f"#{ratio:o}"
