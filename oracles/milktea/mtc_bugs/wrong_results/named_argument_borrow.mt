# Bug: An argument that is given by name, out of order, is not borrowed
# Why: A `var` is borrowed for a `ref` parameter (§3.7, §6.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it dies of `SIGSEGV`.
# Fails on: 0.3.27, 0.4.23
# Witness of: named-argument-borrow
external function printf(format: cstr, ...) -> int
function f1(p1: ref[int], p2: int) -> int:
    return read(p1)
function main() -> int:
    var v1 = 1
    printf(c"%d\n", f1(p2 = 0, p1 = v1))
    return 0
