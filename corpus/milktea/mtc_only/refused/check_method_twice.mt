struct Cup:
    size: int

extending Cup:
    function empty() -> void:
        pass

    function empty() -> void:
        pass
