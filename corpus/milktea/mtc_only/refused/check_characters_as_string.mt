function brew(text: array[char, 4]) -> void:
    let view = text.as_str()
