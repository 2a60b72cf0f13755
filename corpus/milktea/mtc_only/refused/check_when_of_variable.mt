function brew(code: int) -> void:
    when code:
        1:
            pass
        else:
            pass
