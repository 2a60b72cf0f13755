struct Door:
    event closed[1]

event replaced[1](Door)
