# Bug: A function cannot have a value as a type parameter
# Expected: it prints `3\n`.
# Actual, from `build`: it says `unknown name N`.
# Fails on: 0.3.27
# Witness of: value-parameters
external function printf(format: cstr, ...) -> int
function o1[N: int]() -> int:
    return N + 1
function main() -> int:
    printf(c"%d\n", o1[2]())
    return 0
