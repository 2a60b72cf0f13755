# Bug: A function pointer that takes a `ref` cannot be returned
# Why: Its parameters may be `ref`s (§3.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `function f2 cannot return ref types`.
# Fails on: 0.3.27, 0.4.23
# Witness of: ref-to-callable
function f1(p1: ref[int]) -> void:
    pass
function f2() -> fn(a: ref[int]) -> void:
    return f1
function main() -> int:
    let v1 = f2()
    return 0
