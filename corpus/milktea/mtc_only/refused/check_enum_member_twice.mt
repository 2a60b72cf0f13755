enum Heat:
    low
    low
