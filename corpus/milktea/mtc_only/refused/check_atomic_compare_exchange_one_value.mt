function brew(count: ref[atomic[int]]) -> void:
    count.compare_exchange(1)
