# Bug: `return` under `inline for` skips the function's `defer`
# Why: The loop is only unrolled (§4.4, §4.8).
# Expected: it prints `1\n`.
# Actual, from `build`: it prints nothing.
# Fails on: 0.3.27, 0.4.23
# Witness of: return-in-inline-for
external function printf(format: cstr, ...) -> int
enum E1: int
    e1 = 0
function f1() -> void:
    defer:
        printf(c"%d\n", 1)
    inline for h1 in members_of(E1):
        return
function main() -> int:
    f1()
    return 0
