function brew(size: ref[int]) -> void:
    read(value = size)
