import mtc_only.lib.menu

function brew() -> void:
    menu.secret[int](1)
