import core.lib.print

function main() -> int:
    for outer in 0..5:
        if outer == 1:
            continue
        var inner = 0
        while true:
            inner += 1
            if inner > outer:
                break
        print.value("inner", inner)
        if outer == 3:
            break
    return 0
