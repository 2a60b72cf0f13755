function brew() -> void:
    let view = zero[str_buffer[4]].as_str()
