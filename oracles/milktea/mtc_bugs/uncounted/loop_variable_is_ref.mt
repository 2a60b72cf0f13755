# Bug: A loop over structs makes its variable a `ref`, which is not taken as a value
# Why: The manual does not give the variable's type.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `argument p1 to f1 expects main.S1, got ref[main.S1]`.
# Fails on: 0.3.27, 0.4.23
# Witness of: loop-variable-is-ref
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
function f1(p1: S1) -> int:
    return p1.x1
function main() -> int:
    let v1 = array[S1, 1](S1(x1 = 1))
    for v2 in v1:
        printf(c"%d\n", f1(v2))
    return 0
