import core.lib.print

struct Span:
    low: int
    high: int

function split(amount: int) -> (int, int):
    return (amount / 10, amount % 10)

function main() -> int:
    let (tens, _) = split(47)
    let named = (width = 2, height = 3)
    let Span(low, high) = Span(low = 5, high = 8)
    print.value("sum", tens + split(47)._1 + named.height + high - low)
    return 0
