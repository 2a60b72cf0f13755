# Bug: Another module's `const function` has no value in a `const` block
# Why: A `const` block may call compile-time functions (§3.1, §3.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `constant C1 has no compile-time value`.
# Fails on: 0.3.27, 0.4.23
# Witness of: imported-const-function
import first
external function printf(format: cstr, ...) -> int
const C1 -> int:
    return first.f1()
function main() -> int:
    printf(c"%d\n", C1)
    return 0
