# Bug: In a generic function, `let x = 5000000000l` is cut to an `int`
# Why: The same cause as wrong_results/inline_for_borrow, it seems.
# Expected: it prints `5000000000\n`.
# Actual, from `build`: it prints `705032704\n`.
# Fails on: 0.4.23
# Witness of: wide-literal-inference
external function printf(format: cstr, ...) -> int
function f1[T1](p1: T1) -> long:
    let v1 = 5000000000l
    return v1
function main() -> int:
    printf(c"%ld\n", f1(0))
    return 0
