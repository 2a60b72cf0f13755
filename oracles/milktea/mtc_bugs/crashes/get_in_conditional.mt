# Bug: `get(a, i)` in both branches of an `if` expression
# Why: It is an ordinary built-in function (§7).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `unsupported checked index alias expression MilkTea::IR::NullableIndex`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nested-get
function main() -> int:
    var v1 = array[int, 1](0)
    let v2 = 0
    let v3 = if v2 == 0: get(v1, v2) else: get(v1, v2)
    return 0
