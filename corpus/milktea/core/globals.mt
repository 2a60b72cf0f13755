import core.lib.print

var next_ticket: int = 100
var issued: int
var closed: bool

function take_ticket() -> int:
    issued += 1
    next_ticket += 10
    return next_ticket

function main() -> int:
    print.value("issued", issued)
    print.truth("closed", closed)
    print.value("ticket", take_ticket())
    print.value("ticket", take_ticket())
    print.value("issued", issued)
    return 0
