struct Shop:
    struct Till:
        struct Drawer:
            coins: int

        drawer: Drawer
        is_open: bool

    till: Till
    spare: Shop.Till.Drawer

extending Shop.Till:
    function coins() -> int:
        return this.drawer.coins

function count() -> int:
    let full = Shop.Till.Drawer(coins = 3)
    let till: Shop.Till = Shop.Till(drawer = full, is_open = true)
    let shop = Shop(till = till, spare = full)
    let Shop.Till(is_open, drawer) = shop.till
    return shop.till.coins() + drawer.coins + int<-is_open
