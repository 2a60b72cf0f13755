import mtc_only.lib.menu

function brew() -> void:
    let chosen = menu.same
