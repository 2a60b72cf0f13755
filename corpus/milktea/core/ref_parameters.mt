import core.lib.print

struct Tally:
    count: int
    sum: int

function record(tally: ref[Tally], amount: int) -> void:
    tally.count += 1
    tally.sum = tally.sum + amount

function record_twice(tally: ref[Tally], amount: int) -> void:
    record(tally, amount)
    record(tally, amount)

function exchange(first: ref[int], second: ref[int]) -> void:
    let kept = read(first)
    read(first) = read(second)
    read(second) = kept

function main() -> int:
    var tally = Tally(count = 0, sum = 0)
    record_twice(tally, 21)
    exchange(tally.count, tally.sum)
    print.value("count", tally.count)
    print.value("sum", tally.sum)
    return 0
