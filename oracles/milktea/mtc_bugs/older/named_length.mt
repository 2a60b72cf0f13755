# Bug: A constant cannot be the length of a field's array
# Expected: it prints `1\n`.
# Actual, from `build`: it says `unknown type LENGTH1`.
# Fails on: 0.3.27
# Witness of: named-lengths
external function printf(format: cstr, ...) -> int
const LENGTH1: int = 1
struct S1:
    x1: array[int, LENGTH1]
function main() -> int:
    let v1 = S1(x1 = array[int, LENGTH1](1))
    printf(c"%d\n", v1.x1[0])
    return 0
