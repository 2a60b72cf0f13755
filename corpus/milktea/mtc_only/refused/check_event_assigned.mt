struct Door:
    event closed[1]

function brew() -> void:
    var door = zero[Door]
    door = Door()
