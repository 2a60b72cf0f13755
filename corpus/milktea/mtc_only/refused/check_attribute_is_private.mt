import mtc_only.lib.menu

struct Glass:
    @[menu.hidden]
    size: int
