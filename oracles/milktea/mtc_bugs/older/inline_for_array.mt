# Bug: `inline for` cannot run over an array literal
# Expected: it prints `1\n`.
# Actual, from `build`: it says `inline for iterable must be a compile-time constant`.
# Fails on: 0.3.27
# Witness of: inline-for
external function printf(format: cstr, ...) -> int
function main() -> int:
    inline for v1 in array[int, 1](1):
        printf(c"%d\n", v1)
    return 0
