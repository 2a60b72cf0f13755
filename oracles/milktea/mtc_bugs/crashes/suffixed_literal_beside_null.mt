# Bug: An `if` expression that gives a suffixed literal or `null`
# Why: `check` accepts the program, and `1l` is a `long` (§2.3, §6.3).
# Expected: it builds and exits with 0.
# Actual, from `build`: it says `if expression branches require compatible types, got int and long?`.
# Fails on: 0.3.27, 0.4.23
# Witness of: literal-retyped
function main() -> int:
    let v1 = 0
    let v2: long? = if v1 == 0: 1l else: null
    return 0
