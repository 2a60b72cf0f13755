# Bug: A field pattern under `defer` gives one C label twice
# Why: A `defer` block may hold any statement but `return` (§4.4).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `duplicate label`.
# Fails on: 0.3.27, 0.4.23
# Witness of: label-in-defer
variant V1:
    c1(x1: int)
function main() -> int:
    let v1 = 0
    let v2 = V1.c1(x1 = 0)
    defer:
        match v2:
            V1.c1(x1 > 0):
                pass
            _:
                pass
    if v1 == 1:
        return 0
    return 0
