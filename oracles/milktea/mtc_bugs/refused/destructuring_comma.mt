# Bug: A trailing comma in a destructuring pattern
# Why: mtc's README allows one in every list in brackets.
# Expected: the same tree as without it.
# Actual, from `parse`: it says `expected binding name in destructure pattern`.
# Fails on: 0.3.27, 0.4.23
struct S1:
    x1: int
    x2: int
    x3: int
function main() -> int:
    let S1(x1, x2, x3,
) = S1()
    return 0
