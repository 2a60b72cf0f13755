import mtc_only.lib.menu

function brew() -> void:
    let recipe = menu.Recipe(steps = 1)
