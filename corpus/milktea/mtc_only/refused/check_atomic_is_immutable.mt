function brew(count: atomic[int]) -> void:
    count.store(1)
