import mtc_only.lib.menu

function brew(cup: menu.Cup) -> void:
    let part = cup.margin
