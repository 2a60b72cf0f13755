import mtc_only.lib.menu

function brew(cup: menu.Cup) -> void:
    cup.margin()
