function brew(word: str) -> void:
    match word:
        1:
            pass
        _:
            pass
