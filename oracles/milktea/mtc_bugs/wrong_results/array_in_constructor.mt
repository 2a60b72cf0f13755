# Bug: An array variable as a field in a constructor is not copied
# Why: On record before the generator was written. A struct's field may be an array (§3.4).
# Expected: it prints `7\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: array-in-constructor
external function printf(format: cstr, ...) -> int
struct S1:
    x1: array[int, 2]
function main() -> int:
    let v1 = array[int, 2](3, 7)
    let v2 = S1(x1 = v1)
    printf(c"%d\n", v2.x1[1])
    return 0
