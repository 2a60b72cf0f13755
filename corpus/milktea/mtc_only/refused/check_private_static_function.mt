import mtc_only.lib.menu

function brew() -> void:
    menu.Cup.filled[int](1)
