struct Sums:
    low: int
    high: int

function weigh(amount: int) -> int:
    return amount * 3

function split(limit: int, sizes: span[int]) -> int:
    var left = 0
    var right = 0
    var sums = Sums()
    var table: array[int, 8]
    parallel:
        left = weigh(limit)
        right += weigh(-limit)
        sums.low = if limit > 2: limit else: 2
        table[1] = sizes[0]
    parallel for index in 2..8:
        var steps = 0
        while steps < limit:
            steps += 1
        for inner in 0..2:
            steps -= inner
        let pair = Sums(low = table[index], high = if steps > 1: 1 else: 0)
        unsafe:
            sizes.data[index] = pair.low + pair.high
    return left + right + table[1]
