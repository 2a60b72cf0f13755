# Bug: `module.name < -1` is refused as a mistyped cast
# Why: It is a comparison (§5.3).
# Expected: it prints `0\n`.
# Actual, from `build`: it says `did you mean T<-expr?`.
# Fails on: 0.3.27, 0.4.23
# Witness of: less-than-negative
import first
external function printf(format: cstr, ...) -> int
function main() -> int:
    printf(c"%d\n", first.C1 < -1)
    return 0
