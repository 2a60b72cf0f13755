import core.lib.print

function total(items: span[int]) -> int:
    var sum = 0
    for item in items: sum += item
    return sum

function main() -> int:
    var prices: array[int, 3]
    prices[0..3] = (4, 5, 6)
    let counts = array[int, 3](1, 0, 2)
    for price, count in prices, counts:
        print.value("cost", price * count)
    print.value("total", total(prices.as_span()))
    print.truth("past the end", get(prices, 3) == null)
    if total(prices) > 10: return 0 else: return 1
