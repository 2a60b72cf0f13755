function brew() -> void:
    var places: array[ref[int], 2]
