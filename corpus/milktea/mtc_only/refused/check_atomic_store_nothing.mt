function brew(count: ref[atomic[int]]) -> void:
    count.store()
