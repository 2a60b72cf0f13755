# Bug: A `bool` that is computed from `ptr_of(local)` is refused as a dangling pointer
# Why: The manual does not say which results are refused.
# Expected: it prints `1\n`.
# Actual, from `build`: it says `ptr_of(v1) cannot be returned: pointer to function-local storage`.
# Fails on: 0.3.27, 0.4.23
# Witness of: returned-comparison
external function printf(format: cstr, ...) -> int
function f1() -> bool:
    var v1 = 0
    return ptr_of(v1) == ptr_of(v1)
function main() -> int:
    printf(c"%d\n", f1())
    return 0
