# Bug: `fields_of` a generic struct is empty
# Why: It gives "all fields" (§7.0).
# Expected: it prints `0\n`.
# Actual, from `build`: it prints nothing.
# Fails on: 0.3.27, 0.4.23
# Witness of: generic-reflection
external function printf(format: cstr, ...) -> int
struct S1[T1]:
    x1: int
function main() -> int:
    inline for h1 in fields_of(S1[int]):
        printf(c"%d\n", 0)
    return 0
