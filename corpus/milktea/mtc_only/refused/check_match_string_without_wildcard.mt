function brew(word: str) -> void:
    match word:
        "tea":
            pass
