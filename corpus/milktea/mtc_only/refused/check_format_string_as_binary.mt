function brew(word: str) -> void:
    let text = f"#{word:b}"
