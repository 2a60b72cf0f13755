import mtc_only.lib.menu

function brew(door: ref[menu.Door]) -> void:
    door.slammed.emit()
