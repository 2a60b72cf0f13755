struct Cup implements Named:
    size: int
