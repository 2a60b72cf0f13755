var size: ref[int]
