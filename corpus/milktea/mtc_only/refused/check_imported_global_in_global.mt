import mtc_only.lib.menu

var count: int = menu.served
