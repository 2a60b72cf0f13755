struct Door:
    event closed[1]
    event closed[2]
