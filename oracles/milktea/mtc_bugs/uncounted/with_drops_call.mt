# Bug: `f().with(...)` does not call `f` if no field is kept
# Why: Perhaps the same cause as wrong_results/vector_operand.
# Expected: it prints `0\n`.
# Actual, from `build`: it prints nothing.
# Fails on: 0.3.27, 0.4.23
# Witness of: with-drops-effects
external function printf(format: cstr, ...) -> int
struct S1:
    x1: int
function f1() -> S1:
    printf(c"%d\n", 0)
    return S1(x1 = 0)
function main() -> int:
    let v1 = f1().with(x1 = 1)
    return 0
