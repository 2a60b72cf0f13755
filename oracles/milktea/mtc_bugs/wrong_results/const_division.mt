# Bug: `/` rounds down while compiling, and toward zero at run time
# Why: Folding a constant gives its computed value (§3.7a).
# Expected: it prints `-3\n`.
# Actual, from `build`: it prints `-4\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-division
external function printf(format: cstr, ...) -> int
const C1: int = -7 / 2
function main() -> int:
    printf(c"%d\n", C1)
    return 0
