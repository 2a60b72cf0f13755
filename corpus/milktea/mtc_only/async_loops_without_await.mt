variant Order:
    cup(size: int)
    nothing

async function tick() -> int:
    return 1

async function survey(sizes: span[int], order: Order) -> int:
    var total = await tick()
    var weights = array[int, 3](4, 5, 6)
    var marks = array[int, 3](7, 8, 9)
    if total > 0:
        for step in 1..4:
            if step == 2:
                continue
            total += step
        for size in sizes:
            if size < 0:
                break
            total += size
        for weight in weights:
            total -= weight
        for weight, mark, size in weights, marks, sizes:
            total += weight * mark + size
        while total > 100:
            total /= 2
        match order:
            Order.cup as cup:
                total += cup.size
            Order.nothing:
                pass
        unsafe:
            total += sizes.data[0]
        static_assert(size_of(int) == 4, "an int has four bytes")
    for step in 0..total:
        defer: total += 1
        let half = step / 2
        if half > 3:
            return half
    for size in sizes:
        total ^= size
    for weight, mark in weights, marks:
        total += weight - mark
    for size, weight in sizes, weights:
        total += size - weight
    return total + await tick()
