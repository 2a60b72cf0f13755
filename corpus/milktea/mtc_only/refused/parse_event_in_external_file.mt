external

event poured[1]
