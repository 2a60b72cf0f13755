# Bug: `zero[S[int]]` does not declare that instance in C
# Why: `zero[T]` is built in (§7).
# Expected: it builds and exits with 0.
# Actual, from `build`: the C compiler says `undeclared`.
# Fails on: 0.3.27, 0.4.23
# Witness of: zero-of-generic
struct S1[T1]:
    x1: T1
function main() -> int:
    let v1 = zero[S1[int]].x1
    return 0
