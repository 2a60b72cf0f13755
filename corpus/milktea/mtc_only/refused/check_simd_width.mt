var lanes: simd[int, 3]
