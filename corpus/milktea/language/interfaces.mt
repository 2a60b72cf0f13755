import core.lib.print

interface Priced:
    function price() -> int

interface Named:
    function name() -> str

struct Latte implements Priced, Named:
    shots: int

extending Latte:
    function price() -> int:
        return 3 + this.shots

    function name() -> str:
        return "latte"

function announce[T implements Priced and Named](item: ref[T]) -> void:
    print.value(item.name(), item.price())

function main() -> int:
    var latte = Latte(shots = 2)
    announce(latte)
    let priced: dyn[Priced] = adapt[Priced](ref_of(latte))
    print.value("dynamic", priced.price())
    return 0
