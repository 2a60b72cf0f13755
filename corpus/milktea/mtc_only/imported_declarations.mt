import mtc_only.lib.menu as menu

struct Glass implements menu.Priced:
    @[menu.unit("ml")]
    volume: int

extending Glass:
    function cost() -> int:
        return this.volume

extending menu.Cup:
    function is_large() -> bool:
        return this.size >= menu.LARGE

const HUGE: int = menu.twice(menu.LARGE)
const HAS_UNIT: bool = has_attribute(field_of(Glass, volume), menu.unit)

function bill[T implements menu.Priced](item: T) -> int:
    return item.cost()

function on_open() -> void:
    let _count = menu.served

function visit(sizes: menu.Sizes) -> int:
    let _ = menu.opened.subscribe(on_open) else:
        return 0
    let tray = menu.Tray[menu.Cup].of(menu.Cup.large())
    let menu.Cup(size) = tray.take()
    let order = menu.Order.cup(size = menu.same[int](size).doubled())
    let other = menu.Tray[int](item = menu.same(sizes[0]))
    if order is menu.Order.nothing or tray.item.is_large() or HAS_UNIT:
        return HUGE
    return bill(tray.item) + bill(Glass(volume = other.item))
