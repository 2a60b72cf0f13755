import core.lib.print

function main() -> int:
    let negative: int = -64
    let high: uint = 2147483648
    let one: ulong = 1
    print.value("arithmetic", negative >> 3)
    print.natural("logical", high >> 3)
    print.natural("lost bit", high << 1)
    print.natural("wide", one << 40)
    for count in 0..4:
        print.value("power", 1 << count)
    return 0
