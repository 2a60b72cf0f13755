# Bug: A `match` expression ignores a guard on a field
# Why: A guard that is false skips its arm (§4.2).
# Expected: it prints `2\n`.
# Actual, from `build`: it prints `1\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: field-pattern-in-expression
external function printf(format: cstr, ...) -> int
variant V1:
    c1(x1: int)
function main() -> int:
    let v1 = V1.c1(x1 = 0)
    let v2 = match v1:
        V1.c1(x1 > 0): 1
        _: 2
    printf(c"%d\n", v2)
    return 0
