enum Heat: int
    low = "low"
