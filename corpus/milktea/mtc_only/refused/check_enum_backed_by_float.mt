enum Heat: float
    low = 0
