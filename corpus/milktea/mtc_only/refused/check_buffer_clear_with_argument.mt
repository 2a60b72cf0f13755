function brew() -> void:
    var text: str_buffer[4]
    text.clear(1)
