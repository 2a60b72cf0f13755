import mtc_only.lib.menu

type Carrier = menu.Tray
