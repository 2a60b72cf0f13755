function brew(text: str_buffer[8]) -> void:
    text.append("tea")
