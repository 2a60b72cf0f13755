# Bug: A member of a struct literal is not a constant
# Why: Struct member access is evaluated while compiling (§3.2).
# Expected: it is accepted.
# Actual, from `check`: it says `must be a compile-time bool constant`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-member-of-literal
struct S1:
    x1: bool
    x2: int
function main() -> int:
    static_assert(S1(x2 = S1(x1 = true, x2 = 0).x2, x1 = true).x1, "holds")
    return 0
