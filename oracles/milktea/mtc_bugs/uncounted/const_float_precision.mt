# Bug: `float` arithmetic is done in double precision while compiling
# Why: It is not at run time. The manual is silent on precision.
# Expected: it prints `1\n`.
# Actual, from `build`: it prints nothing.
# Fails on: 0.3.27, 0.4.23
# Witness of: const-float-precision
external function printf(format: cstr, ...) -> int
const C1: float = 16777216.0
const C2: bool = C1 + 1.0 == C1
function main() -> int:
    inline if C2:
        printf(c"%d\n", 1)
    return 0
