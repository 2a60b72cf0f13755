const USUAL: int = 250

struct Pot:
    water: int

extending Pot:
    function after(poured: int = USUAL, spilled: int = 0) -> int:
        return this.water - poured - spilled

function price(size: int, sugar: int = 1, iced: bool = false) -> int:
    return size + sugar + int<-iced

function order(pot: Pot) -> int:
    let named = price(iced = true, size = 2) + price(3, iced = true) + price(sugar = 0, size = 1, iced = false)
    return price(1) + price(1, 2) + named + pot.after() + pot.after(spilled = 5)
