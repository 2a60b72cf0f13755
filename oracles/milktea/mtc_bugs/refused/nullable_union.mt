# Bug: A nullable union cannot be compared with `null`
# Why: `null` is absence "in any nullable context" (§6.3).
# Expected: it is accepted.
# Actual, from `check`: it says `operator != is not supported`.
# Fails on: 0.4.23
# Witness of: nullable-comparison
union U1:
    x1: int
function main() -> int:
    var v1: U1?
    let v2 = v1
    if v2 != null:
        pass
    return 0
