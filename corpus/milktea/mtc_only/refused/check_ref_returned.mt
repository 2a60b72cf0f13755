function brew(size: ref[int]) -> ref[int]:
    return size
