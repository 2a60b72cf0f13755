# Bug: An enum member named `or` cannot be used at the end of a line
# Why: Keywords may name members (§3.4).
# Expected: it is accepted.
# Actual, from `check`: it says `expected end of statement`.
# Fails on: 0.3.27, 0.4.23
# Witness of: operator-named-member
enum E1: int
    or = 0
function main() -> int:
    let v1 = E1.or
    return 0
