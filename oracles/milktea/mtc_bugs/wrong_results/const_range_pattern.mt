# Bug: A range pattern never matches while compiling
# Why: A `const` block may hold a `match` (§3.2, §4.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-patterns
external function printf(format: cstr, ...) -> int
const C1 -> int:
    match 2:
        1..5:
            return 1
        _:
            pass
    return 0
function main() -> int:
    printf(c"%d\n", C1)
    return 0
