# Bug: An `if` in a parallel loop
# Why: Its body may hold any statement but jumps, `defer` and another such loop (§4.3a).
# Expected: C.
# Actual, from `emit-c`: it says `undefined method 'then_body'`.
# Fails on: 0.3.27, 0.4.23
# Witness of: parallel-if
function start() -> int:
    parallel for v1 in 0..2:
        if v1 == 0:
            pass
    return 0
