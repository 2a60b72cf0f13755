import core.lib.print

function chain_length(start: long) -> int:
    var current = start
    var length = 1
    while current != 1:
        current = if current % 2 == 0: current / 2 else: current * 3 + 1
        length += 1
    return length

function main() -> int:
    print.value("27", chain_length(27))
    print.value("past 32 bits", chain_length(159487))
    return 0
