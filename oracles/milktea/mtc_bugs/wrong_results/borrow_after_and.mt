# Bug: An argument is not borrowed on the right of `and`
# Why: A `var` is borrowed for a `ref` parameter (§6.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it dies of `SIGSEGV`.
# Fails on: 0.3.27, 0.4.23
# Witness of: borrow-in-lazy-operand
external function printf(format: cstr, ...) -> int
function f1(p1: ref[int]) -> bool:
    return read(p1) == 1
function main() -> int:
    var v1 = 1
    let v2 = v1 == 1 and f1(v1)
    printf(c"%d\n", v2)
    return 0
