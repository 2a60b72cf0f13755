import core.lib.print

function word(number: int) -> void:
    if number % 15 == 0:
        print.line("milk tea")
    else if number % 5 == 0:
        print.line("tea")
    else if number % 3 == 0:
        print.line("milk")
    else:
        print.value("plain", number)

function main() -> int:
    for number in 1..16:
        word(number)
    return 0
