import mtc_only.lib.menu

var size: int = menu.SECRET
