struct Point:
    x: int
    y: int

variant Shape:
    dot(at: Point)
    blank

function build(limit: int, scale: float, sizes: span[int], shape: Shape, name: str) -> proc() -> int:
    let origin = Point(x = 1, y = 2)
    let spare: int? = 4
    let extra = 5
    return proc() -> int:
        var total = 0
        defer: total = extra
        let known = spare else:
            return limit
        for size in sizes:
            total += size
        for step in sizes:
            if step == origin.x:
                continue
            else if step > origin.y:
                break
        while total > limit:
            total -= if scale > 1.0: 2 else: 1
        match shape:
            Shape.dot as dot:
                total += dot.at.x
            Shape.blank:
                pass
        unsafe:
            total += sizes.data[0]
        let first = known
        let second = -extra
        let word = f"#{name}:#{first}"
        let picked = if second == 0: limit else: extra
        let inner = proc(amount: int) -> int: amount + origin.x + picked
        return inner(if word.len > 2: total else: 0)
