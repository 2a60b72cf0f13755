function brew(word: str) -> void:
    match word:
        "tea" | "tea":
            pass
        _:
            pass
