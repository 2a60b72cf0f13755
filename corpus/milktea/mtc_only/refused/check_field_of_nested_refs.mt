struct View:
    places: span[ref[int]]
