# Bug: A local hides a function, under the name that it has in C
# Why: The same cause as invalid_c/memcpy_parameter.
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `is not a function or function pointer`.
# Fails on: 0.3.27, 0.4.23
# Witness of: colliding-names
function f1() -> int:
    return 0
function main() -> int:
    let main_f1 = 0
    let v1 = f1()
    return 0
