# Bug: A variant's static method is taken for an unknown case
# Why: The manual shows static methods only on structs.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `unknown arm m1 for variant main.V1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: variant-static-method
external function printf(format: cstr, ...) -> int
variant V1:
    c1
extending V1:
    static function m1() -> int:
        return 1
function main() -> int:
    printf(c"%d\n", V1.m1())
    return 0
