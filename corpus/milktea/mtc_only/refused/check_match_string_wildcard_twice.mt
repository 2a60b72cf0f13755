function brew(word: str) -> void:
    match word:
        _:
            pass
        _:
            pass
