function brew(bits: uint) -> void:
    unsafe:
        let ratio = reinterpret[4](bits)
