import mtc_only.lib.menu

function brew(cup: Cup) -> void:
    pass
