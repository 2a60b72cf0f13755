# Bug: `+=` in a loop is dropped while compiling
# Expected: it prints `3\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27
# Witness of: const-code
external function printf(format: cstr, ...) -> int
const C1 -> int:
    var v1 = 0
    for v2 in 0..3:
        v1 += int<-(long<-v2)
    return v1
function main() -> int:
    printf(c"%d\n", C1)
    return 0
