function brew(count: ref[atomic[int]]) -> void:
    count.load(1)
