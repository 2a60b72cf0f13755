# Bug: A function pointer in another module's variable cannot be called
# Why: `public` exports a `var` (§3.1, §3.3).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `unknown callable first.g1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: imported-callable
import first
external function printf(format: cstr, ...) -> int
function main() -> int:
    printf(c"%d\n", first.g1())
    return 0
