function brew() -> void:
    var sizes: array[int, 2]
    sizes.as_span(1)
