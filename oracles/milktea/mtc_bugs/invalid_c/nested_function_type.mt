# Bug: A function pointer that returns another has an invalid C declarator
# Why: `fn(...) -> R` is a type like any other (§6.2).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `expected identifier or`.
# Fails on: 0.3.27, 0.4.23
# Witness of: nested-callable-types
function f1() -> int:
    return 0
function f2() -> fn() -> int:
    return f1
function main() -> int:
    var v1: fn() -> fn() -> int = f2
    return 0
