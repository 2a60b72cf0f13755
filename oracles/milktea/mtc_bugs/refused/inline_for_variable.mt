# Bug: The variable of an `inline for` is an `int`, whatever the array holds
# Why: A literal array is accepted (§4.8).
# Expected: it prints `\n`.
# Actual, from `check`: it says `cannot access member len of int`.
# Fails on: 0.3.27, 0.4.23
# Witness of: inline-for-element-type
external function printf(format: cstr, ...) -> int
function main() -> int:
    inline for v1 in array[str, 1](""):
        printf(c"%.*s\n", int<-v1.len, v1.data)
    return 0
