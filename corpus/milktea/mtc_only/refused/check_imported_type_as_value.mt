import mtc_only.lib.menu

function brew() -> void:
    let cup = menu.Cup
