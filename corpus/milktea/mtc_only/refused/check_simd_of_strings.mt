type Lanes = simd[str, 4]
