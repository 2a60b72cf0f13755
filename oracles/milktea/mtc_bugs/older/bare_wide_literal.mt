# Bug: A literal past 32 bits is cut to an `int`
# Expected: it prints `3000000000\n`.
# Actual, from `build`: it prints `-1294967296\n`.
# Fails on: 0.3.27
# Witness of: bare-wide-literals
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 3000000000
    printf(c"%ld\n", long<-v1)
    return 0
