# Bug: A character literal as a module variable's initialiser
# Why: It is a literal of type `ubyte` (§2.3, §3.2).
# Expected: it prints `97\n`.
# Actual, from `build`: it says `module variable initializer must be static-storage-safe`.
# Fails on: 0.3.27, 0.4.23
# Witness of: cast-in-module-variable
external function printf(format: cstr, ...) -> int
var g1: ubyte = 'a'
function main() -> int:
    printf(c"%d\n", g1)
    return 0
