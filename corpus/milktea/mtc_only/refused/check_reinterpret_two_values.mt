function brew(bits: uint) -> void:
    unsafe:
        let ratio = reinterpret[float](bits, bits)
