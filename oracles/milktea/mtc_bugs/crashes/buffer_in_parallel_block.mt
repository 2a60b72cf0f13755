# Bug: A `str_buffer` in a `parallel` block
# Why: The checker accepts it.
# Expected: C.
# Actual, from `emit-c`: it says `undefined method 'arguments'`.
# Fails on: 0.3.27, 0.4.23
struct S1:
    x1: int
    x2: fn(p1: int) -> bool
function start(p2: int) -> int:
    let v2 = S1().x1 + int<-S1().x2(p2)
    var v1 = zero[str_buffer[1]]
    parallel:
        start(0)
        v1.append("")
    return 0
