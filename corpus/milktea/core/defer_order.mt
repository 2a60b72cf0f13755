import core.lib.print

function main() -> int:
    var level = 1
    defer: print.line("declared first, runs last")
    defer: print.value("sees the current level", level)
    if level > 0:
        defer:
            print.line("leaving")
            print.line("the branch")
        print.line("in the branch")
    level = 2
    print.line("end of main")
    return 0
