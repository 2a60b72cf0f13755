function brew(count: atomic[int]) -> void:
    count.add(1)
