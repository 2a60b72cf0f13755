function brew() -> void:
    let place = const_ptr_of(1 + 2)
