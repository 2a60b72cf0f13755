# Bug: An alias cannot name a constant as an array's length
# Why: A type argument may be a named integer constant (§6.4).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `unknown type LENGTH1`.
# Fails on: 0.3.27, 0.4.23
# Witness of: length-in-interface
const LENGTH1: int = 1
type A1 = array[int, LENGTH1]
function main() -> int:
    var v1: A1
    return 0
