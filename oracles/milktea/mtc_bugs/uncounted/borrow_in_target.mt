# Bug: An argument is not borrowed in the target of an assignment
# Why: Perhaps the same cause as crashes/propagation_in_index.
# Expected: it prints `5\n`.
# Actual, from `build`: it dies of `SIGSEGV`.
# Fails on: 0.3.27, 0.4.23
# Witness of: borrow-in-target
external function printf(format: cstr, ...) -> int
function f1(p1: ref[int]) -> int:
    return read(p1)
function main() -> int:
    var v1 = 1
    var v2 = array[int, 2](0, 0)
    v2[f1(v1)] = 5
    printf(c"%d\n", v2[1])
    return 0
