import core.lib.print

function main() -> int:
    var items = array[int, 8](31, -4, 15, 9, -26, 5, 35, 0)
    for sorted in 1..8:
        let item = items[sorted]
        var hole = sorted
        while hole > 0 and items[hole - 1] > item:
            items[hole] = items[hole - 1]
            hole -= 1
        items[hole] = item
    for index in 0..8:
        print.value("item", items[index])
    return 0
