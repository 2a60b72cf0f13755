event poured[0]
