# Bug: In an editable method, `this` in a tuple is the pointer
# Why: The same cause as invalid_c/assign_to_this, it seems.
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: this-as-value
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
extending S1:
    editable function m1() -> bool:
        let v1 = (this, 0)
        return v1._0.x1 == 1
function main() -> int:
    var v2 = S1(x1 = 1)
    printf(c"%d\n", v2.m1())
    return 0
