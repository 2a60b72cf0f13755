# Bug: While compiling, the store of a call with a cast as its argument is dropped
# Why: A `const` block may hold casts and calls (§3.2).
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-cast-argument
external function printf(format: cstr, ...) -> int
const function f1(p1: int) -> int:
    return p1
const C1 -> int:
    let v1 = 1l
    var v2 = 0
    v2 = f1(int<-v1)
    return v2
function main() -> int:
    printf(c"%d\n", C1)
    return 0
