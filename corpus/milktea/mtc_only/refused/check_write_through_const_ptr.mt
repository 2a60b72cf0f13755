function brew(place: const_ptr[int]) -> void:
    unsafe: place[0] = 1
