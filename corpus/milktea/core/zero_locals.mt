# A local without an initialiser is zero each time its declaration runs.
import core.lib.print

function main() -> int:
    for round in 0..3:
        var total: int
        var seen: bool
        var cells: array[int, 4]
        print.value("total", total)
        print.truth("seen", seen)
        print.value("cell", cells[2])
        total += 7 + round
        seen = total > 0
        cells[2] = total
        print.value("after", if seen: cells[2] else: -1)
    return 0
