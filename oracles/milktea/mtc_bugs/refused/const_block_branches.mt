# Bug: A `const` block that returns from both branches of its last `if`
# Why: It must end with a `return` on every path, as this one does (§3.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it says `block-bodied const must end with a return statement`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-block-branches
external function printf(format: cstr, ...) -> int
const C1 -> int:
    if 1 < 2:
        return 1
    else:
        return 2
function main() -> int:
    printf(c"%d\n", C1)
    return 0
