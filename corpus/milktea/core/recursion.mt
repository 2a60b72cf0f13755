import core.lib.print

function fibonacci(index: int) -> int:
    if index < 2:
        return index
    return fibonacci(index - 1) + fibonacci(index - 2)

function is_even(number: int) -> bool:
    return number == 0 or is_odd(number - 1)

function is_odd(number: int) -> bool:
    return number != 0 and is_even(number - 1)

function main() -> int:
    print.value("fibonacci", fibonacci(20))
    print.truth("even", is_even(31))
    return 0
