import core.lib.print

struct Account:
    number: int
    balance: long
    frozen: bool

var vault: Account

function main() -> int:
    for round in 1..3:
        var opened = Account(number = round)
        var blank: Account
        print.value("omitted", opened.balance)
        print.value("blank", blank.balance)
        opened.balance = 500
        blank.balance = opened.balance + 1
        print.value("stored", blank.balance)
    print.truth("global", vault.frozen)
    let partial = array[int, 4](9, 8)
    print.value("given", partial[1])
    print.value("left out", partial[3])
    return 0
