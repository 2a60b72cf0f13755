# Bug: A format string is released while an array still holds it
# Why: The manual does not promise that it outlives its block.
# Expected: it prints `1\n`.
# Actual, from `build`: it prints `0\n`.
# Fails on: 0.3.27, 0.4.23
# Witness of: format-in-constructor
external function printf(format: cstr, ...) -> int
function main() -> int:
    let v1 = 1
    var v2 = array[str, 1]("")
    if v1 == 1:
        v2 = array[str, 1](f"#{v1}")
    printf(c"%d\n", v2[0] == "1")
    return 0
