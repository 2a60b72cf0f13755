# Bug: A parameter named `memcpy` hides the one that the emitted code calls
# Why: Only primitive type names are reserved (§6.1).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `is not a function or function pointer`.
# Fails on: 0.3.27, 0.4.23
# Witness of: c-macro-names
function f1(memcpy: int) -> array[int, 1]:
    return array[int, 1]()
function main() -> int:
    let v1 = f1(0)
    return 0
