# Bug: An `if` expression that gives a constant its array
# Why: Perhaps the same cause as invalid_c/const_struct_equality.
# Expected: it prints `1\n`.
# Actual, from `build`: the C compiler says `invalid initializer`.
# Fails on: 0.3.27, 0.4.23
# Witness of: array-conditional
external function printf(format: cstr, ...) -> int
const C1: array[int, 1] = if true: array[int, 1](1) else: array[int, 1](2)
function main() -> int:
    printf(c"%d\n", C1[0])
    return 0
