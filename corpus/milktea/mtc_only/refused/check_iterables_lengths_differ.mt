function brew(cups: array[int, 2], pots: array[int, 3]) -> void:
    for cup, pot in cups, pots:
        pass
