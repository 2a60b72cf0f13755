import mtc_only.lib.menu

function brew() -> void:
    let size = menu.LARGER
