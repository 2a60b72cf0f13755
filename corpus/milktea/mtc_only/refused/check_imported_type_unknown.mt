import mtc_only.lib.menu

type Vessel = menu.Glass
