import mtc_only.lib.menu

struct Pot:
    water: int
    heat: menu.Heat
    pour: fn(amount: int) -> int

union Word:
    whole: int
    ratio: float

function halve(amount: int) -> int:
    return amount / 2

const USUAL: int = 250
const FIRST: Pot = Pot(water = USUAL, heat = menu.Heat.low, pour = halve)

var pot: Pot = Pot(water = -USUAL * 2, heat = menu.Heat.high, pour = menu.price)
var copy: Pot = FIRST
var sizes: array[int, 3] = array[int, 3](USUAL, menu.LARGE, if USUAL > 1: 1 else: 2)
var word: Word = Word(whole = 1)
var blank: Pot = zero[Pot]
var spare: ptr[int]? = null
var view: span[int] = span[int](len = 0)
var name: str = "pot"
var step: proc(amount: int) -> int = proc(amount: int) -> int: amount + USUAL

function stir() -> int:
    return pot.pour(copy.water) + sizes[1] + word.whole + blank.water + step(int<-(view.len + name.len))
