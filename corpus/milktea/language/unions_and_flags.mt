import core.lib.print

union Word:
    whole: uint
    signed_whole: int

flags Topping: uint
    pearls = 1 << 0
    jelly = 1 << 1
    foam = 1 << 2

enum Size:
    small
    medium
    large

function main() -> int:
    let word = Word(signed_whole = -1)
    print.natural("whole", word.whole)
    let order = Topping.pearls | Topping.foam
    print.truth("foam", (order & Topping.foam) == Topping.foam)
    print.value("large", int<-Size.large)
    return 0
