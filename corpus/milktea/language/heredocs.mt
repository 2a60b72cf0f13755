import core.lib.libc
import core.lib.print

const MENU: str = <<-MENU
    oolong
      with "pearls" \n # not a comment

    jasmine
MENU

const NOTICE: cstr = c<<-NOTICE
    closed on Mondays
NOTICE

function main() -> int:
    let cups = 3
    let receipt = f<<-RECEIPT
        cups: #{cups}
        total: #{cups * 4}
    RECEIPT
    print.text(MENU)
    libc.puts(NOTICE)
    print.text(receipt)
    return 0
