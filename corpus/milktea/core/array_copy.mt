import core.lib.print

function main() -> int:
    var original = array[int, 3](1, 2, 3)
    var copy = original
    copy[0] = 100
    original[2] = 300
    for index in 0..3:
        print.value("original", original[index])
        print.value("copy", copy[index])
    return 0
