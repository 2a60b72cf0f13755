function brew() -> void:
    var text: str_buffer[8]
    text.reverse()
