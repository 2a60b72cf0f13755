type Cloud = SoA[int, 4]
