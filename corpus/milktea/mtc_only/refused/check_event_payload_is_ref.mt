event poured[1](ref[int])
