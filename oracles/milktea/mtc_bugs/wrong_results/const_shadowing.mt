# Bug: While compiling, an inner local overwrites the one that it hides
# Why: A `const` block may declare locals under `if` (§3.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `2\n`.
# Fails on: 0.4.23
# Witness of: const-shadowing
external function printf(format: cstr, ...) -> int
const C1 -> int:
    var v1 = 1
    if v1 == 1:
        var v1 = 2
    return v1
function main() -> int:
    printf(c"%d\n", C1)
    return 0
