# Bug: A sum of two `ubyte`s keeps its high bits until it is stored
# Why: The sum's type is `ubyte`. The manual is silent on overflow.
# Expected: it prints `44\n`.
# Actual, from `build`: it prints `300\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: narrow-arithmetic
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1: ubyte = 200
    let v2: ubyte = 100
    printf(c"%d\n", v1 + v2)
    return 0
