import mtc_only.lib.menu

@[menu.absent]
struct Glass:
    size: int
