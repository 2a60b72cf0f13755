function brew(cups: span[int]) -> void:
    for cup in cups, cups:
        pass
