import mtc_only.lib.menu

function brew() -> void:
    menu.opened.emit()
