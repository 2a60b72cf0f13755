function brew(place: ref[int, int, int]) -> void:
    pass
