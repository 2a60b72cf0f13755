function brew(size: ref[int]) -> void:
    const_ptr_of(size)
