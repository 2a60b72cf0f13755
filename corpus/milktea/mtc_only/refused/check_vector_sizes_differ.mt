function brew(flat: vec2, deep: vec3) -> void:
    let sum = flat + deep
