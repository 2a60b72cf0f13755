function brew(text: str_buffer[4]) -> void:
    text.clear()
