function brew(size: int) -> void:
    let menu.Cup = size
