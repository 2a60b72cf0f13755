# Bug: The names in a default argument are looked up in the caller's module
# Why: The manual says only that the default is put in at each call.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `unknown name C1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: imported-default-argument
import first
external function printf(format: cstr, ...) -> int
function main() -> int:
    printf(c"%d\n", first.f1())
    return 0
