# Bug: In a wider sum, a narrow `if` expression is widened before `&` gets it
# Why: The manual does not say how far an expected type reaches.
# Expected: it prints `2\n`.
# Actual, from `build`: it says `operator & requires matching integer or flags types, got long and ubyte`.
# Fails on: 0.3.27, 0.4.23
# Witness of: conditional-retyped
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1: ubyte = 1
    let v2 = 1l
    let v3: long = ((if v2 == 1: 1ub else: 1ub) & v1) + v2
    printf(c"%d\n", int<-v3)
    return 0
