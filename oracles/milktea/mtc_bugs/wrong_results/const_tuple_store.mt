# Bug: A store to a tuple's member is dropped while compiling
# Why: A `const` block may assign to its locals' fields (§3.2, §6.2).
# Expected: it prints `5\n`.
# Actual, from `build`: it prints `1\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-tuple-store
external function printf(format: cstr, ...) -> int
const C1 -> int:
    var v1 = (1, 2)
    v1._0 = 5
    return v1._0
function main() -> int:
    printf(c"%d\n", C1)
    return 0
