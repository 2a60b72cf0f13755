function brew() -> void:
    const_ptr_of()
