import mtc_only.lib.menu

function brew() -> void:
    let cup = default[menu.Cup]
