struct Door:
    event closed[1]

function brew() -> Door:
    return Door()
