external function fill(size: ref[int]) -> void
