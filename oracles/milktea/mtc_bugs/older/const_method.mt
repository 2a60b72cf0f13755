# Bug: A method cannot be `const`
# Expected: it prints `1\n`.
# Actual, from `build`: it says `expected function declaration`.
# Fails on: 0.3.27
# Witness of: const-methods
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
extending S1:
    static const function m1() -> int:
        return 1
const C1: int = S1.m1()
function main() -> int:
    printf(c"%d\n", C1)
    return 0
