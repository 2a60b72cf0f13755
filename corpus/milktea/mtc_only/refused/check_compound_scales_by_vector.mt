function brew(step: vec2) -> void:
    var ratio = 1.5
    ratio *= step
