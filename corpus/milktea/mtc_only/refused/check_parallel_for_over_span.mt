function brew(cups: span[int]) -> void:
    parallel for cup in cups:
        pass
