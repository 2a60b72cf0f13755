import mtc_only.lib.menu

struct Glass implements menu.Costed:
    size: int
