import mtc_only.lib.menu

function brew(size: int) -> void:
    let menu.Recipe(steps) = size
