import core.lib.print

struct Kettle:
    degrees: int

extending Kettle:
    static function cold() -> Kettle:
        return Kettle(degrees = 20)

    editable function heat(seconds: int = 10) -> void:
        this.degrees += seconds * 2

    function ready() -> bool:
        return this.degrees >= 80

function main() -> int:
    var kettle = Kettle.cold()
    while not kettle.ready(): kettle.heat()
    kettle.heat(seconds = 1)
    print.value("degrees", kettle.degrees)
    return 0
