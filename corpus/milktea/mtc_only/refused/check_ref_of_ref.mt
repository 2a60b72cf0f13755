function brew(size: ref[int]) -> void:
    var again = size
    ref_of(again)
