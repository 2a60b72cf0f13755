# Bug: A `match` with a `_` arm in a parallel loop that writes to an array
# Why: Its body may hold any statement but jumps, `defer` and another such loop (§4.3a).
# Expected: C.
# Actual, from `emit-c`: it says `undefined method 'value'`.
# Fails on: 0.3.27, 0.4.23
# Witness of: parallel-match
function start() -> int:
    var v2 = array[int, 2](0, 0)
    let v3 = 0
    parallel for v1 in 0..2:
        match v3:
            0:
                v2[v1] = 1
            _:
                v2[v1] = 2
    return 0
