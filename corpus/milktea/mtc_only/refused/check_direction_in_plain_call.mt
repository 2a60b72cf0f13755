function add(size: int) -> void:
    pass

function brew(size: int) -> void:
    add(out size)
