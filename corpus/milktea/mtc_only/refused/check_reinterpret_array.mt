function brew(bytes: array[ubyte, 4]) -> void:
    unsafe:
        let ratio = reinterpret[float](bytes)
