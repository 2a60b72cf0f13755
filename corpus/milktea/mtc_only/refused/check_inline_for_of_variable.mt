function brew(cups: span[int]) -> void:
    inline for cup in cups:
        pass
