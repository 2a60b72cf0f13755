function brew(place: ref[void]) -> void:
    pass
