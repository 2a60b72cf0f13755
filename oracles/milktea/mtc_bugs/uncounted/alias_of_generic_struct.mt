# Bug: A generic struct that an alias names loses its fields
# Why: The same cause as refused/later_generic_struct, it seems.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `unknown field main.S1[int].x1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: early-generic-instance
external function printf(format: cstr, ...) -> int
struct S1[T1]:
    x1: T1
type A1 = S1[int]
function main() -> int:
    let v1: A1 = S1[int](x1 = 1)
    printf(c"%d\n", v1.x1)
    return 0
