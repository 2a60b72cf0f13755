import mtc_only.lib.menu

function brew() -> void:
    let tray = menu.Tray(item = 1)
