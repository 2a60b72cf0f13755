function brew(place: ptr[int]) -> void:
    unsafe:
        ref_of(read(place + 1) + 1)
