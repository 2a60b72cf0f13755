import core.lib.print

function main() -> int:
    defer: print.line("done")
    for round in 0..5:
        defer: print.value("cleaned", round)
        if round == 1:
            continue
        if round == 3:
            break
        print.value("worked", round)
    return 0
