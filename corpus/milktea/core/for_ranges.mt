import core.lib.print

function main() -> int:
    var limit = 3
    for index in 0..limit:
        limit += 1
        print.value("the bound is read once", index)
    for index in limit..limit:
        print.value("empty", index)
    for index in limit..2:
        print.value("backwards", index)
    for row in 1..4:
        for column in row..4:
            print.value("product", row * column)
    return 0
