# Bug: `size_of` cannot measure a type parameter that is a tuple
# Expected: it prints `1\n`.
# Actual, from `build`: it says `size_of requires a concrete sized type, got T1`.
# Fails on: 0.3.27
# Witness of: size-of-any
external function printf(format: cstr, ...) -> int
function f1[T1](p1: T1) -> bool:
    return size_of(T1) >= align_of(T1)
function main() -> int:
    printf(c"%d\n", f1((1, 2)))
    return 0
