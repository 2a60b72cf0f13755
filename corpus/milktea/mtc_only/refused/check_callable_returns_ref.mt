var picker: fn() -> ref[int]
