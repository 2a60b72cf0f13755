struct Door:
    event closed[1]

function brew(door: const_ptr[Door]) -> void:
    unsafe:
        door.closed.emit()
