struct Door:
    closed: bool
    event closed[1]
